// The suite ashdeck (spec/ashdeck/RULES.md).

package main

import (
	"regexp"
	"slices"
	"strconv"
)

type card struct {
	ID                         string
	Cost, Damage, Block, Count int
}

type params struct {
	EnergyMax, HandSize, PlayerHp, EnemyHp, EnemyAttack, TurnLimit int
}

type ashdeckConfig struct {
	Params params
	Cards  []card
}

// A table is the part of the state that the digest shows.
type table struct {
	Turn     int      `json:"turn"`
	Energy   int      `json:"energy"`
	PlayerHp int      `json:"playerHp"`
	EnemyHp  int      `json:"enemyHp"`
	Block    int      `json:"block"`
	Dealt    int      `json:"dealt"`
	Played   int      `json:"played"`
	Over     bool     `json:"over"`
	Won      bool     `json:"won"`
	Hand     []string `json:"hand"`
}

type ashdeckState struct {
	table
	Draw    []string `json:"draw"`
	Discard []string `json:"discard"`
	Rng     minstd   `json:"rng"`
}

var ashdeckEngine = engine[ashdeckConfig, ashdeckState]{
	start: startAshdeck, step: stepAshdeck, digest: digestAshdeck, moves: movesAshdeck,
	restore: restoreFromJSON[ashdeckConfig, ashdeckState],
}

var ashdeckCommand = regexp.MustCompile(`^(e|p0|p[1-9][0-9]{0,2})$`)

// kind returns the index of the first kind of card with this id.
func (c ashdeckConfig) kind(id string) int {
	return slices.IndexFunc(c.Cards, func(kind card) bool { return kind.ID == id })
}

// Rule 1.
func startAshdeck(config ashdeckConfig, seed any) (ashdeckState, error) {
	generator, err := newMinstd(seed)
	if err != nil {
		return ashdeckState{}, err
	}
	deck := []string{}
	for i, kind := range config.Cards {
		if config.kind(kind.ID) != i {
			return ashdeckState{}, refuse("invalid_config", "two kinds of card have the id %q", kind.ID)
		}
		for n := 0; n < kind.Count; n++ {
			deck = append(deck, kind.ID)
		}
	}
	shuffle(&generator, deck)
	p := config.Params
	state := ashdeckState{
		table: table{Turn: 1, Energy: p.EnergyMax, PlayerHp: p.PlayerHp, EnemyHp: p.EnemyHp, Hand: []string{}},
		Draw:  deck, Discard: []string{}, Rng: generator,
	}
	state.fillHand(p.HandSize)
	return state, nil
}

// Rule 2.
func stepAshdeck(config ashdeckConfig, state *ashdeckState, command any) error {
	text, _ := command.(string)
	switch {
	case !ashdeckCommand.MatchString(text):
		return refuse("invalid_command", "not a command: %v", command)
	case state.Over:
	case state.Turn > config.Params.TurnLimit:
		state.Over = true
	case text == "e":
		state.endTurn(config.Params)
	default:
		index, _ := strconv.Atoi(text[1:]) // The pattern has left only digits.
		state.play(config, index)
	}
	return nil
}

// Rules 3 and 4.
func (s *ashdeckState) play(config ashdeckConfig, index int) {
	if index >= len(s.Hand) {
		return
	}
	played := config.Cards[config.kind(s.Hand[index])]
	if played.Cost > s.Energy {
		return
	}
	s.Hand = slices.Delete(s.Hand, index, index+1)
	s.Discard = append(s.Discard, played.ID)
	s.Energy -= played.Cost
	s.Block += played.Block
	damage := min(played.Damage, s.EnemyHp)
	s.EnemyHp -= damage
	s.Dealt += damage
	s.Played++
	if s.EnemyHp == 0 {
		s.Over, s.Won = true, true
	}
}

// Rules 5 and 6.
func (s *ashdeckState) endTurn(p params) {
	absorbed := min(s.Block, p.EnemyAttack)
	s.Block -= absorbed
	s.PlayerHp = max(0, s.PlayerHp-(p.EnemyAttack-absorbed))
	if s.PlayerHp == 0 {
		s.Over = true
		return
	}
	s.fillHand(p.HandSize)
	s.Turn++
	s.Block = 0
	s.Energy = p.EnergyMax
}

func (s *ashdeckState) fillHand(size int) {
	for len(s.Hand) < size && len(s.Draw) > 0 {
		s.Hand, s.Draw = append(s.Hand, s.Draw[0]), s.Draw[1:]
	}
}

// movesAshdeck lists the commands that change the game. Past the turn limit, one stands for them all.
func movesAshdeck(config ashdeckConfig, s ashdeckState) []any {
	if s.Over {
		return nil
	}
	var moves []any
	for index, id := range s.Hand {
		if config.Cards[config.kind(id)].Cost <= s.Energy && s.Turn <= config.Params.TurnLimit {
			moves = append(moves, "p"+strconv.Itoa(index))
		}
	}
	return append(moves, "e")
}

func digestAshdeck(config ashdeckConfig, s ashdeckState) (string, error) {
	return canonical(struct {
		table
		CardCount       int  `json:"cardCount"`
		DamageConserved bool `json:"damageConserved"`
	}{s.table, len(s.Hand) + len(s.Draw) + len(s.Discard), s.Dealt == config.Params.EnemyHp-s.EnemyHp})
}
