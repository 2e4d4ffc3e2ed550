#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "engine.hpp"

namespace adapter {

/// The generator for engines to draw from. The distributions of <random>, and std::shuffle, give
/// different results in each standard library.
struct Minstd {
    static constexpr std::int64_t modulus = 2'147'483'647;
    static constexpr std::int64_t multiplier = 48'271;

    std::int64_t state;  // The product needs 47 bits.

    static Minstd from_seed(const Json& seed) {
        if (const auto state = integer_in(seed, 1, modulus - 1)) return {*state};
        throw Refusal("invalid_seed", "the seed must be in 1..2147483646, not " + seed.dump());
    }

    std::int64_t next() { return state = state * multiplier % modulus; }

    std::int64_t below(std::int64_t bound) { return next() % bound; }

    template <class Item>
    void shuffle(std::vector<Item>& items) {
        for (auto i = std::ssize(items) - 1; i > 0; --i) std::swap(items[i], items[below(i + 1)]);
    }
};

/// The suite rng.
struct Rng {
    using Config = Json;

    struct State {
        std::int64_t rng;
        Json output;

        NLOHMANN_DEFINE_TYPE_INTRUSIVE(State, rng, output)
    };

    static State start(const Config&, const Json& seed) { return {Minstd::from_seed(seed).state, nullptr}; }

    static void step(const Config&, State& state, const Json& command) {
        Minstd generator{state.rng};
        state.output = output(generator, command);
        state.rng = generator.state;
    }

    static State restore(const Config&, const Json& saved) { return saved.get<State>(); }

private:
    static Json output(Minstd& generator, const Json& command) {
        const auto argument = [&](const char* name, std::int64_t lowest, std::int64_t highest) {
            return has_only(command, name) ? integer_in(command.at(name), lowest, highest) : std::nullopt;
        };
        if (command == "next") return generator.next();
        if (const auto bound = argument("below", 1, Minstd::modulus - 1)) return generator.below(*bound);
        if (const auto count = argument("shuffle", 0, 1000)) {
            std::vector<int> items(*count);
            std::iota(items.begin(), items.end(), 0);
            generator.shuffle(items);
            return items;
        }
        if (const auto draws = argument("skip", 1, 10'000)) {
            for (std::int64_t drawn = 1; drawn < *draws; ++drawn) generator.next();
            return generator.next();
        }
        throw Refusal("invalid_command", "not a command: " + command.dump());
    }
};

}  // namespace adapter
