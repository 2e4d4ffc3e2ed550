// Adapter protocol, version 1. Adding a suite changes nothing here.
#pragma once

#include <cstdio>
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <vector>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "engine.hpp"

namespace adapter {

/// An engine of any Config and State.
class Suite {
public:
    virtual ~Suite() = default;
    virtual std::vector<std::string> capabilities() const = 0;
    /// Gives the result of each case in a request.
    virtual Json run(const Json& request) = 0;
};

using Suites = std::map<std::string, std::shared_ptr<Suite>>;

namespace protocol {

/// nlohmann::json would write NaN and the infinities as null, and two broken games would agree.
inline void require_finite(const Json& value) {
    if (value.is_structured()) {
        for (const Json& item : value) require_finite(item);
    } else if (value.is_number_float() && !std::isfinite(value.get<double>())) {
        throw std::domain_error("JSON cannot hold the number " + std::to_string(value.get<double>()));
    }
}

inline Json field(const Json& state, const Json& keys) {
    const Json* value = &state;
    for (const Json& key : keys) {
        const auto found = value->find(key.get<std::string>());
        if (found == value->end()) return nullptr;
        value = &*found;
    }
    return *value;
}

template <class Engine>
class EngineSuite final : public Suite {
    using Config = typename Engine::Config;
    using State = typename Engine::State;

    // By name alone, so that a function with the wrong parameters is a compiler error and not left unused.
    static constexpr bool has_digest = requires { &Engine::digest; };
    static constexpr bool has_moves = requires { &Engine::moves; };
    static constexpr bool has_save = requires { &Engine::save; };
    static constexpr bool has_restore = requires { &Engine::restore; };

    struct Game {
        std::shared_ptr<const Config> config;  // Kept alive, since a state may refer to it.
        State state;
    };

public:
    std::vector<std::string> capabilities() const override {
        std::vector<std::string> names{"continue", "digests"};
        if (has_moves) names.emplace_back("moves");
        if (has_restore) names.emplace_back("restore");
        return names;
    }

    Json run(const Json& request) override {
        std::shared_ptr<const Config> config;
        Json results = Json::array();
        for (const Json& played : request.at("cases")) {
            try {
                if (!config) config = load(request.at("config"));
                results.push_back(play(begin(config, played), request, played));
            } catch (const Refusal& refusal) {
                results.push_back({{"error", refusal.code}, {"message", refusal.what()}, {"detail", refusal.detail}});
            }
        }
        return results;
    }

private:
    static std::shared_ptr<const Config> load(const Json& config) {
        try {
            return std::make_shared<const Config>(config.get<Config>());
        } catch (const Json::exception& error) {
            throw Refusal("invalid_config", error.what());
        }
    }

    std::shared_ptr<Game> begin(const std::shared_ptr<const Config>& config, const Json& played) const {
        // Built in place, so that a state need not be one that can be copied or moved.
        if (played.contains("seed")) {
            return std::shared_ptr<Game>(new Game{config, Engine::start(*config, played.at("seed"))});
        }
        if constexpr (has_restore) {
            if (played.contains("state")) {
                return std::shared_ptr<Game>(new Game{config, Engine::restore(*config, played.at("state"))});
            }
        }
        return games.at(played.at("game").get<int>());
    }

    Json play(const std::shared_ptr<Game>& game, const Json& request, const Json& played) {
        const Json& commands = played.at("commands");
        const std::size_t last = commands.size();
        const std::size_t first_traced = request.value("trace", false) ? request.value("from", std::size_t{0}) : last;
        const auto digested = played.value("digests", std::vector<std::size_t>{});
        Json states = Json::array(), digests = Json::array();
        for (std::size_t step = 0; step <= last; ++step) {
            if (step > 0) Engine::step(*game->config, game->state, commands[step - 1]);
            if (step >= first_traced) states.push_back(saved(*game));
            if (digests.size() < digested.size() && step == digested[digests.size()]) {
                digests.push_back(request.contains("checksum") ? field(saved(*game), request.at("checksum"))
                                                               : digest(*game));
            }
        }
        Json result{{"states", std::move(states)}, {"digest", digest(*game)}, {"digests", std::move(digests)}};
        if constexpr (has_moves) {
            if (request.value("moves", false)) result["moves"] = Engine::moves(*game->config, game->state);
        }
        if (played.contains("game")) games[played.at("game").get<int>()] = game;
        return result;
    }

    static Json saved(const Game& game) {
        if constexpr (has_save) {
            return Engine::save(game.state);
        } else {
            return game.state;
        }
    }

    static Json digest(const Game& game) {
        if constexpr (has_digest) {
            return Engine::digest(*game.config, game.state);
        } else {
            return nullptr;
        }
    }

    /// By number, each game that the harness may go on with.
    std::map<int, std::shared_ptr<Game>> games;
};

inline Json answer(const Suites& suites, const Json& request) {
    if (request.at("op") != "hello") {
        Suite& suite = *suites.at(request.at("suite").get<std::string>());
        return {{"id", request.at("id")}, {"results", suite.run(request)}};
    }
    Json names = Json::array(), capabilities = Json::object();
    for (const auto& [name, suite] : suites) {
        names.push_back(name);
        capabilities[name] = suite->capabilities();
    }
    return {{"protocol", 1}, {"language", "cpp"}, {"suites", names}, {"suiteCapabilities", capabilities}};
}

}  // namespace protocol

template <class Engine>
std::shared_ptr<Suite> offer() {
    return std::make_shared<protocol::EngineSuite<Engine>>();
}

/// Answers requests on standard input until it ends. Returns the program's exit status.
inline int serve(const Suites& suites) {
    // What an engine prints, with printf or std::cout, must not reach the protocol.
    std::FILE* replies = fdopen(dup(fileno(stdout)), "wb");
    dup2(fileno(stderr), fileno(stdout));
    std::ios::sync_with_stdio(false);  // Otherwise std::cin is read a character at a time.
    try {
        for (std::string line; std::getline(std::cin, line);) {
            const Json reply = protocol::answer(suites, Json::parse(line));
            protocol::require_finite(reply);
            std::fputs((reply.dump() + '\n').c_str(), replies);
            std::fflush(replies);
        }
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}

}  // namespace adapter
