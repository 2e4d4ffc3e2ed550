#include <cstdio>

#include "canonical.hpp"

namespace adapter {

struct Tally {
    struct Config {
        int stepLimit;
        NLOHMANN_DEFINE_TYPE_INTRUSIVE(Config, stepLimit)
    };

    struct State {
        std::int64_t total;
        std::vector<std::int64_t> pastTotals;
        NLOHMANN_DEFINE_TYPE_INTRUSIVE(State, total, pastTotals)
    };

    static State start(const Config&, const Json& seed) {
        std::puts("This must not reach the protocol.");
        return {seed.get<std::int64_t>(), {}};
    }

    static void step(const Config& config, State& state, const Json& command) {
        if (command.get<int>() > config.stepLimit) throw Refusal("too_far", "past the limit", command);
        state.pastTotals.push_back(state.total);
        state.total += command.get<int>();
    }

    static std::string digest(const Config&, const State& state) { return canonical(state.pastTotals); }

    static std::vector<Json> moves(const Config& config, const State& state) {
        if (state.pastTotals.size() >= 30) return {};
        return {-1, config.stepLimit};
    }

    static State restore(const Config&, const Json& saved) { return saved.get<State>(); }
};

}  // namespace adapter
