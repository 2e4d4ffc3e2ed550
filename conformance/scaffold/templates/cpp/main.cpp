// Offers this folder's engines to the conformance harness.

#include "canonical.hpp"
#include "protocol.hpp"
#include "rng.hpp"

int main() {
    using namespace adapter;
    // To add a suite, write its engine beside rng.hpp, then list it here and in conformance.toml.
    return serve({
        {"canonical", offer<Canonical>()},
        {"rng", offer<Rng>()},
    });
}
