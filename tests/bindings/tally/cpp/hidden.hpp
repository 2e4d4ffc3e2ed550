#include <atomic>

#include "engine.hpp"

namespace adapter {

struct Hidden {
    using Config = Json;
    using State = std::atomic<long>;  // Neither copied nor moved.

    static State start(const Config&, const Json& seed) { return seed.get<long>(); }

    static void step(const Config&, State& state, const Json&) { ++state; }

    static Json save(const State& state) { return {{"shown", {{"half", state / 2}}}}; }
};

}  // namespace adapter
