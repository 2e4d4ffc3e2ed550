// Adapter protocol, version 1. Adding a suite changes nothing here.

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

type request struct {
	Op     string
	ID     int64
	Suite  string
	Config json.RawMessage
	Trace  bool
	From   int
	Cases  []testCase
}

type testCase struct {
	Seed     any
	State    json.RawMessage
	Commands []any
}

type result struct {
	States []json.RawMessage `json:"states"`
	Digest *string           `json:"digest,omitempty"`
}

// A suite is an engine of any Config and State.
type suite interface {
	run(request) ([]any, error)
}

// serve answers requests until they end.
func serve(suites map[string]suite, requests io.Reader, replies io.Writer) error {
	// A Decoder takes a line of any length; bufio.Scanner stops at 64 KiB.
	decoder, encoder := json.NewDecoder(requests), json.NewEncoder(replies)
	for {
		var next request
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		reply, err := answer(suites, next)
		if err != nil {
			return err
		}
		if err := encoder.Encode(reply); err != nil {
			return err
		}
	}
}

func answer(suites map[string]suite, r request) (map[string]any, error) {
	if r.Op == "hello" {
		names := []string{}
		for name := range suites {
			names = append(names, name)
		}
		return map[string]any{
			"protocol": 1, "language": "go", "suites": names, "capabilities": []string{"restore"},
		}, nil
	}
	asked, ok := suites[r.Suite]
	if !ok {
		return nil, fmt.Errorf("no engine for the suite %s", r.Suite)
	}
	results, err := asked.run(r)
	return map[string]any{"id": r.ID, "results": results}, err
}

func (e engine[Config, State]) run(r request) ([]any, error) {
	var config Config
	unreadable := json.Unmarshal(r.Config, &config)
	results := make([]any, len(r.Cases))
	for i, c := range r.Cases {
		if unreadable != nil {
			results[i] = refuse("invalid_config", "%v", unreadable)
			continue
		}
		firstTraced := len(c.Commands)
		if r.Trace {
			firstTraced = r.From
		}
		var refused *refusal
		if played, err := e.play(config, c, firstTraced); err == nil {
			results[i] = played
		} else if errors.As(err, &refused) {
			results[i] = refused
		} else {
			return nil, err
		}
	}
	return results, nil
}

func (e engine[Config, State]) play(config Config, c testCase, firstTraced int) (*result, error) {
	state, err := e.begin(config, c)
	if err != nil {
		return nil, err
	}
	played := &result{}
	for step := 0; step <= len(c.Commands); step++ {
		if step > 0 {
			if err := e.step(config, &state, c.Commands[step-1]); err != nil {
				return nil, err
			}
		}
		if step >= firstTraced {
			saved, err := json.Marshal(&state)
			if err != nil {
				return nil, err
			}
			played.States = append(played.States, saved)
		}
	}
	if e.digest != nil {
		digest, err := e.digest(config, state)
		if err != nil {
			return nil, err
		}
		played.Digest = &digest
	}
	return played, nil
}

func (e engine[Config, State]) begin(config Config, c testCase) (State, error) {
	if c.State == nil {
		return e.start(config, c.Seed)
	}
	var restored State
	err := json.Unmarshal(c.State, &restored)
	return restored, err
}
