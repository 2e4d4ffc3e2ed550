// The list operations that Python has built in.

/** The item at an index that must exist; a negative index counts from the end. */
export function item<T>(items: readonly T[], index: number): T {
  const found = items[index < 0 ? items.length + index : index];
  if (found === undefined) throw new RangeError(`no item ${index} in a list of ${items.length}`);
  return found;
}

export function removeAt<T>(items: T[], index: number): T {
  return item(items.splice(index, 1), 0);
}

export function remove<T>(items: T[], unwanted: T): void {
  removeAt(items, items.indexOf(unwanted));
}

export function range(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, index) => start + index);
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** The first item with the highest value. */
export function maxBy<T>(items: readonly T[], value: (item: T) => number): T | undefined {
  const values = items.map(value);
  return items[values.indexOf(Math.max(...values))];
}

/** Every choice of `size` items, in lexicographic order. */
export function combinations<T>(items: readonly T[], size: number): T[][] {
  const found: T[][] = [];
  const chosen: T[] = [];
  const extend = (from: number): void => {
    for (let next = from; next <= items.length - size + chosen.length; next++) {
      chosen.push(item(items, next));
      if (chosen.length === size) found.push(chosen.slice());
      else extend(next + 1);
      chosen.pop();
    }
  };
  extend(0);
  return found;
}
