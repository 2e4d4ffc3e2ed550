// The release of chess.js that the first argument names, as an engine. An illegal move changes nothing.
import { createRequire } from "node:module";

const { Chess } = createRequire(import.meta.url)(`chess.js-${process.argv[2]}`);

// The special moves, by the flags that chess.js gives them.
const SPECIAL = { k: "castling", q: "castling", e: "en passant", np: "promotion", cp: "promotion" };

const square = (index) => "abcdefgh"[index & 15] + (8 - (index >> 4));
const name = (move) => move.from + move.to + (move.promotion ?? "");

// Release 1.0 renamed the methods.
const ask = (game, now, before) => (game[now] ?? game[before]).call(game);

// The legal moves of the piece on one square, or else of all pieces.
function legal(game, options = {}) {
  // The public list of 1.x makes two FENs for each move, and is far slower than the one beneath it.
  return (
    game._moves?.(options).map((move) => ({ ...move, from: square(move.from), to: square(move.to) })) ??
    game.moves({ ...options, verbose: true })
  ).map(name);
}

export function start(config) {
  return { game: new Chess(config.fen), special: "-" };
}

export function step(_config, state, command) {
  const { game } = state;
  // `move` alone would also take a promotion on a move that promotes nothing.
  if (!legal(game, { square: command.from }).includes(name(command))) return state;
  return { game, special: SPECIAL[game.move(command).flags] ?? "-" };
}

export function save({ game, special }) {
  const [board, turn, castling, ep, halfmove, fullmove] = game.fen().split(" ");
  return {
    board,
    turn,
    castling,
    ep,
    halfmove: Number(halfmove),
    fullmove: Number(fullmove),
    special,
    check: ask(game, "inCheck", "in_check"),
    checkmate: ask(game, "isCheckmate", "in_checkmate"),
    stalemate: ask(game, "isStalemate", "in_stalemate"),
    insufficient: ask(game, "isInsufficientMaterial", "insufficient_material"),
    threefold: ask(game, "isThreefoldRepetition", "in_threefold_repetition"),
    fifty: Number(halfmove) >= 100,
    legal: legal(game).sort(),
  };
}
