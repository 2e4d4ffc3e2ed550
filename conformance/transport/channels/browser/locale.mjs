/** A browser has one locale for life, so another is made the default of each function that takes one. */
export function useLocale(locale) {
  const withLocale = (values, position) =>
    Object.assign([...values], { [position]: values[position] ?? locale });
  const wrap = (owner, name, position) => {
    owner[name] = new Proxy(owner[name], {
      apply: (original, self, values) => Reflect.apply(original, self, withLocale(values, position)),
      construct: (original, values, kind) => Reflect.construct(original, withLocale(values, position), kind),
    });
  };
  wrap(String.prototype, "localeCompare", 1);
  for (const { prototype } of [String, Number, BigInt, Date]) {
    for (const name of Object.getOwnPropertyNames(prototype))
      if (name.startsWith("toLocale")) wrap(prototype, name, 0);
  }
  for (const name of Object.getOwnPropertyNames(Intl)) if (Intl[name].supportedLocalesOf) wrap(Intl, name, 0);
}
