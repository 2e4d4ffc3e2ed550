// An engine holds the rules of one suite. It is a struct with two types and these static functions:
//
//   Config, State                                 nlohmann::json reads the one and writes the other
//   State start(const Config&, const Json& seed)  gives the state at step 0
//   void step(const Config&, State&, const Json& command)
//
// The rest are optional:
//
//   std::string digest(const Config&, const State&)       gives the state's canonical text
//   std::vector<Json> moves(const Config&, const State&)  lists the legal commands; none once the game is over
//   Json save(const State&)                               gives what to write in place of the state itself
//   State restore(const Config&, const Json& saved)       makes a state from what was written of it
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include <nlohmann/json.hpp>

namespace adapter {

using Json = nlohmann::json;

/// Thrown by an engine to refuse a whole case, with a code from the suite's RULES.md.
struct Refusal : std::runtime_error {
    Refusal(std::string code, const std::string& message, Json detail = nullptr)
        : std::runtime_error(message), code(std::move(code)), detail(std::move(detail)) {}

    std::string code;
    Json detail;
};

/// Reads an integer in lowest..highest. Numbers count by value, so 3.0 is 3.
inline std::optional<std::int64_t> integer_in(const Json& value, std::int64_t lowest, std::int64_t highest) {
    if (!value.is_number()) return std::nullopt;
    const double number = value.get<double>();
    if (number != std::trunc(number) || number < static_cast<double>(lowest) ||
        number > static_cast<double>(highest)) {
        return std::nullopt;
    }
    return static_cast<std::int64_t>(number);
}

/// Whether a value is exactly the object {name: x}.
inline bool has_only(const Json& value, const char* name) { return value.contains(name) && value.size() == 1; }

}  // namespace adapter
