#pragma once

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "engine.hpp"

namespace adapter {

/// Compares UTF-8 as its UTF-16 would be. The orders differ only in that U+E000..U+FFFF, whose first
/// bytes are EE and EF, come last.
inline bool before_in_utf16(const std::string& left, const std::string& right) {
    const auto rank = [](unsigned char byte) { return byte == 0xEE || byte == 0xEF ? byte + 0x10 : +byte; };
    return std::lexicographical_compare(left.begin(), left.end(), right.begin(), right.end(),
                                        [&](char a, char b) { return rank(a) < rank(b); });
}

/// Returns the canonical text of a value, for digests, or throws std::invalid_argument if it has none.
inline std::string canonical(const Json& value) {
    constexpr std::int64_t max_safe_integer = (std::int64_t{1} << 53) - 1;
    if (value.is_number()) {
        if (const auto integer = integer_in(value, -max_safe_integer, max_safe_integer)) {
            return std::to_string(*integer);
        }
        throw std::invalid_argument(value.dump() + " is not an integer within 2^53 - 1");
    }
    if (!value.is_structured()) return value.dump();  // It escapes just what RFC 8785 does.

    std::string text;
    const auto append = [&](const std::string& item) { text += text.empty() ? item : ',' + item; };
    if (value.is_array()) {
        for (const Json& item : value) append(canonical(item));
        return '[' + text + ']';
    }
    std::vector<std::string> keys;
    for (const auto& member : value.items()) keys.push_back(member.key());
    std::sort(keys.begin(), keys.end(), before_in_utf16);
    for (const std::string& key : keys) append(Json(key).dump() + ':' + canonical(value.at(key)));
    return '{' + text + '}';
}

/// The suite canonical.
struct Canonical {
    using Config = Json;
    using State = Json;

    static State start(const Config&, const Json&) { return {{"text", nullptr}}; }

    static void step(const Config&, State& state, const Json& command) {
        if (!has_only(command, "value")) throw Refusal("invalid_command", "not a command: " + command.dump());
        try {
            state["text"] = canonical(command.at("value"));
        } catch (const std::invalid_argument& error) {
            throw Refusal("invalid_command", error.what());
        }
    }

    static State restore(const Config&, const Json& saved) { return saved; }
};

}  // namespace adapter
