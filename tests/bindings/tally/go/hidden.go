package main

var hiddenEngine = engine[any, int]{
	start: func(_ any, seed any) (int, error) { return int(seed.(float64)), nil },
	step:  func(_ any, state *int, _ any) error { *state++; return nil },
	save:  func(state int) any { return map[string]any{"shown": map[string]int{"half": state / 2}} },
}
