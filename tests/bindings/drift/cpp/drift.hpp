#include "engine.hpp"

namespace adapter {

struct Drift {
    using Config = Json;

    struct State {
        double position, speed;
        NLOHMANN_DEFINE_TYPE_INTRUSIVE(State, position, speed)
    };

    static State start(const Config&, const Json& seed) { return {seed.get<double>() / 7, 0}; }

    static void step(const Config&, State& state, const Json& command) {
        state.speed = state.speed * 0.9 + command.get<double>() / 3;
        state.position += state.speed * 0.016;
    }
};

}  // namespace adapter
