// The adapter offers the server's simulation to the conformance harness.
package main

import (
	"log"
	"os"
)

var suites = map[string]suite{"rts": rtsEngine}

func main() {
	replies := os.Stdout
	os.Stdout = os.Stderr // What an engine prints must not reach the protocol.
	if err := serve(suites, os.Stdin, replies); err != nil {
		log.Fatal(err)
	}
}
