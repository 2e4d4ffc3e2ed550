package main

type tallyConfig struct{ StepLimit float64 }

type tallyState struct {
	Total      int64   `json:"total"`
	PastTotals []int64 `json:"pastTotals"`
}

var tallyEngine = engine[tallyConfig, tallyState]{
	restore: restoreFromJSON[tallyConfig, tallyState],
	start: func(_ tallyConfig, seed any) (tallyState, error) {
		return tallyState{int64(seed.(float64)), []int64{}}, nil
	},
	step: func(config tallyConfig, state *tallyState, command any) error {
		if command.(float64) > config.StepLimit {
			return &refusal{Code: "too_far", Detail: command}
		}
		state.PastTotals = append(state.PastTotals, state.Total)
		state.Total += int64(command.(float64))
		return nil
	},
	digest: func(_ tallyConfig, state tallyState) (string, error) { return canonical(state.PastTotals) },
	moves: func(config tallyConfig, state tallyState) []any {
		if len(state.PastTotals) >= 30 {
			return nil
		}
		return []any{-1, config.StepLimit}
	},
}
