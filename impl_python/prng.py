def start(*_: object) -> None:
    raise NotImplementedError


step = start
