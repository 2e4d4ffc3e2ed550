// Package server stands for the rest of a studio's module. The test copies sim/ in from examples/rts.
package server
