// The release of chess.js that the first argument names, as an engine. An illegal move changes nothing.
import { createRequire } from "node:module";

const { Chess } = createRequire(import.meta.url)(`chess.js-${process.argv[2]}`);

const square = (index) => "abcdefgh"[index & 15] + (8 - (index >> 4));
const name = (move) => move.from + move.to + (move.promotion ?? "");

// Release 1.0 renamed the methods.
const ask = (game, now, before) => (game[now] ?? game[before]).call(game);

function legal(state) {
  const { game } = state;
  // The public list of 1.x makes two FENs for each move, and is far slower than the one beneath it.
  state.legal ??= (
    game._moves?.().map((move) => ({ ...move, from: square(move.from), to: square(move.to) })) ??
    game.moves({ verbose: true })
  )
    .map(name)
    .sort();
  return state.legal;
}

export function start(config) {
  return { game: new Chess(config.fen) };
}

export function step(_config, state, command) {
  if (!legal(state).includes(name(command))) return state;
  state.game.move(command);
  return { game: state.game };
}

export function save(state) {
  const { game } = state;
  const [board, turn, castling, ep, halfmove, fullmove] = game.fen().split(" ");
  return {
    board,
    turn,
    castling,
    ep,
    halfmove: Number(halfmove),
    fullmove: Number(fullmove),
    check: ask(game, "inCheck", "in_check"),
    checkmate: ask(game, "isCheckmate", "in_checkmate"),
    stalemate: ask(game, "isStalemate", "in_stalemate"),
    insufficient: ask(game, "isInsufficientMaterial", "insufficient_material"),
    threefold: ask(game, "isThreefoldRepetition", "in_threefold_repetition"),
    fifty: Number(halfmove) >= 100,
    legal: legal(state),
  };
}
