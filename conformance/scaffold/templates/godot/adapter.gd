## Offers this folder's engines to the conformance harness. main.gd runs it with no window. To
## check a running game instead, add this node to a scene and call listen().
extends Node

const TcpListener = preload("protocol/listener.gd")

# To add a suite, write its engine beside rng.gd, then list it here and in conformance.toml.
var _engines = {
	"canonical": preload("canonical.gd").new(),
	"rng": preload("rng.gd").new(),
}
var _listener = TcpListener.new(_engines)


## Listens at the address in the variable CONFORMANCE_LISTEN, or else at 127.0.0.1:7777.
func listen():
	return _listener.listen(OS.get_environment("CONFORMANCE_LISTEN"))


func _process(_delta):
	_listener.poll()
