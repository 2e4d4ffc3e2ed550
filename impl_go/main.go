// The adapter offers this module's engines to the conformance harness.
package main

import (
	"log"
	"os"
)

// To add a suite, write its engine beside rng.go, then list it here and in conformance.toml.
var suites = map[string]suite{
	"ashdeck":   ashdeckEngine,
	"canonical": canonicalEngine,
	"rng":       rngEngine,
}

func main() {
	replies := os.Stdout
	os.Stdout = os.Stderr // What an engine prints must not reach the protocol.
	if err := serve(suites, os.Stdin, replies); err != nil {
		log.Fatal(err)
	}
}
