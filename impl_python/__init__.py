"""The reference engines, one module or package a suite, and the games' own small tools."""
