// The suite canonical, and canonical JSON text for other engines' digests.

package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

const maxSafeInteger = 1<<53 - 1

var shortEscapes = map[rune]string{
	'"': `\"`, '\\': `\\`, '\b': `\b`, '\f': `\f`, '\n': `\n`, '\r': `\r`, '\t': `\t`,
}

// canonical returns the canonical text of anything that encoding/json can write. That package's own
// text will not do: it escapes U+2028, sorts keys by UTF-8 byte and leaves a struct's fields unsorted.
func canonical(value any) (string, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	var plain any
	if err := json.Unmarshal(encoded, &plain); err != nil {
		return "", err
	}
	var text strings.Builder
	err = writeValue(&text, plain)
	return text.String(), err
}

func writeValue(text *strings.Builder, value any) error {
	switch value := value.(type) {
	case nil:
		text.WriteString("null")
	case bool:
		text.WriteString(strconv.FormatBool(value))
	case string:
		writeString(text, value)
	case []any:
		return writeArray(text, value)
	case map[string]any:
		return writeObject(text, value)
	default:
		integer, ok := integerIn(value, -maxSafeInteger, maxSafeInteger)
		if !ok {
			return fmt.Errorf("%v is not an integer within 2^53 - 1", value)
		}
		text.WriteString(strconv.FormatInt(integer, 10))
	}
	return nil
}

func writeString(text *strings.Builder, value string) {
	text.WriteByte('"')
	for _, character := range value {
		if escape, ok := shortEscapes[character]; ok {
			text.WriteString(escape)
		} else if character < 0x20 {
			fmt.Fprintf(text, `\u%04x`, character)
		} else {
			text.WriteRune(character)
		}
	}
	text.WriteByte('"')
}

func writeArray(text *strings.Builder, items []any) error {
	text.WriteByte('[')
	for i, item := range items {
		if i > 0 {
			text.WriteByte(',')
		}
		if err := writeValue(text, item); err != nil {
			return err
		}
	}
	text.WriteByte(']')
	return nil
}

func writeObject(text *strings.Builder, fields map[string]any) error {
	keys := make([]string, 0, len(fields))
	for key := range fields {
		keys = append(keys, key)
	}
	slices.SortFunc(keys, func(a, b string) int {
		return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))
	})
	text.WriteByte('{')
	for i, key := range keys {
		if i > 0 {
			text.WriteByte(',')
		}
		writeString(text, key)
		text.WriteByte(':')
		if err := writeValue(text, fields[key]); err != nil {
			return err
		}
	}
	text.WriteByte('}')
	return nil
}

type canonicalState struct {
	Text *string `json:"text"`
}

var canonicalEngine = engine[struct{}, canonicalState]{
	start: startCanonical, step: stepCanonical, restore: restoreFromJSON[struct{}, canonicalState],
}

func startCanonical(struct{}, any) (canonicalState, error) {
	return canonicalState{}, nil
}

func stepCanonical(_ struct{}, state *canonicalState, command any) error {
	fields, _ := command.(map[string]any)
	value, ok := fields["value"]
	if !ok || len(fields) != 1 {
		return refuse("invalid_command", "not a command: %v", command)
	}
	text, err := canonical(value)
	if err != nil {
		return refuse("invalid_command", "%v", err)
	}
	state.Text = &text
	return nil
}
