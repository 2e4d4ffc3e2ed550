"""python-chess behind an adapter. An illegal move changes nothing."""

import chess

from conformance.adapter import serve

Move = dict[str, str]


def special(board: chess.Board) -> str:
    """Which of the special moves the last one was, if any."""
    if not board.move_stack:
        return "-"
    move = board.pop()
    castles, passes = board.is_castling(move), board.is_en_passant(move)
    board.push(move)
    return "castling" if castles else "en passant" if passes else "promotion" if move.promotion else "-"


class Chess:
    def start(self, config: dict[str, str], seed: int) -> chess.Board:
        return chess.Board(config["fen"])

    def step(self, config: dict[str, str], board: chess.Board, command: Move) -> chess.Board:
        if command["from"] != command["to"]:
            move = chess.Move.from_uci(command["from"] + command["to"] + command.get("promotion", ""))
            # Not `is_legal`, which also takes e1h1 for castling.
            if move in board.generate_legal_moves(chess.BB_SQUARES[move.from_square]):
                board.push(move)
        return board

    def moves(self, config: dict[str, str], board: chess.Board) -> list[Move]:
        if board.halfmove_clock >= 150:  # The 75-move rule ends the game, or two kings would wander for ever.
            return []
        return [
            {"from": name[:2], "to": name[2:4]} | ({"promotion": name[4]} if name[4:] else {})
            for name in map(chess.Move.uci, board.legal_moves)
        ]

    def save(self, board: chess.Board) -> dict[str, object]:
        placement, turn, castling, ep, halfmove, fullmove = board.fen().split()
        legal, check = sorted(move.uci() for move in board.legal_moves), board.is_check()
        return {
            "board": placement,
            "turn": turn,
            "castling": castling,
            "ep": ep,
            "halfmove": int(halfmove),
            "fullmove": int(fullmove),
            "special": special(board),
            "check": check,
            "checkmate": check and not legal,
            "stalemate": not check and not legal,
            "insufficient": board.is_insufficient_material(),
            "threefold": board.is_repetition(3),
            "fifty": board.halfmove_clock >= 100,
            "legal": legal,
        }


serve({"chess": Chess()})
