using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Newtonsoft.Json.Linq;

namespace Conformance
{
    /// <summary>The suite canonical, and canonical JSON text for other engines' digests.</summary>
    sealed class Canonical : Engine<JToken, JToken>
    {
        const long MaxSafeInteger = (1L << 53) - 1;

        public override JToken Start(JToken config, JToken seed) => new JObject { ["text"] = null };

        public override JToken Step(JToken config, JToken state, JToken command)
        {
            try
            {
                state["text"] = Write(command.OnlyField("value") ?? throw new ArgumentException("not a command"));
                return state;
            }
            catch (ArgumentException error)
            {
                throw new RefusalException("invalid_command", error.Message);
            }
        }

        public override JToken Restore(JToken config, JToken saved) => saved;

        /// <summary>
        /// Returns the canonical text of anything that can be written as JSON, or throws ArgumentException
        /// if it has none.
        /// </summary>
        public static string Text(object value) => Write(Json.Parse(Json.Write(value)));

        static string Write(JToken value) => value.Type switch
        {
            JTokenType.Null => "null",
            JTokenType.Boolean => (bool)value ? "true" : "false",
            JTokenType.String => Quote((string)value),
            JTokenType.Array => "[" + string.Join(",", value.Select(Write)) + "]",
            JTokenType.Object => "{" + string.Join(",", Members((JObject)value)) + "}",
            _ => value.IntegerIn(-MaxSafeInteger, MaxSafeInteger)?.ToString(CultureInfo.InvariantCulture)
                ?? throw new ArgumentException($"{value} is not an integer within 2^53 - 1"),
        };

        // Ordinal is by UTF-16 code unit; the default order depends on the culture.
        static IEnumerable<string> Members(JObject value) =>
            value.Properties()
                .OrderBy(field => field.Name, StringComparer.Ordinal)
                .Select(field => $"{Quote(field.Name)}:{Write(field.Value)}");

        // Newtonsoft JSON escapes U+0085, U+2028 and U+2029, which RFC 8785 does not.
        static string Quote(string value) => $"\"{string.Concat(value.Select(Escape))}\"";

        static string Escape(char unit) => unit switch
        {
            '"' => "\\\"",
            '\\' => @"\\",
            '\b' => @"\b",
            '\f' => @"\f",
            '\n' => @"\n",
            '\r' => @"\r",
            '\t' => @"\t",
            < ' ' => $@"\u{(int)unit:x4}",
            _ => unit.ToString(),
        };
    }
}
