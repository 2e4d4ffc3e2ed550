using System.Globalization;
using System.Text.Json;

namespace Adapter;

/// <summary>The suite canonical, and canonical JSON text for other engines' digests.</summary>
sealed class Canonical : IEngine<JsonElement, Canonical.State>
{
    const long MaxSafeInteger = (1L << 53) - 1;

    public sealed record State(string? Text);

    public State Start(JsonElement config, JsonElement seed) => new(Text: null);

    public State Step(JsonElement config, State state, JsonElement command)
    {
        try
        {
            return new(Write(command.OnlyField("value") ?? throw new ArgumentException($"not a command: {command}")));
        }
        catch (ArgumentException error)
        {
            throw new RefusalException("invalid_command", error.Message);
        }
    }

    public State Restore(JsonElement config, JsonElement saved) => saved.As<State>();

    /// <summary>
    /// Returns the canonical text of anything that System.Text.Json can write, or throws ArgumentException
    /// if it has none.
    /// </summary>
    public static string Text(object? value) => Write(JsonSerializer.SerializeToElement(value, Protocol.Options));

    static string Write(JsonElement value) => value.ValueKind switch
    {
        JsonValueKind.Null or JsonValueKind.True or JsonValueKind.False => value.GetRawText(),
        JsonValueKind.String => Quote(value.GetString()!),
        JsonValueKind.Array => "[" + string.Join(',', value.EnumerateArray().Select(Write)) + "]",
        JsonValueKind.Object => "{" + string.Join(',', Members(value)) + "}",
        _ => value.IntegerIn(-MaxSafeInteger, MaxSafeInteger)?.ToString(CultureInfo.InvariantCulture)
            ?? throw new ArgumentException($"{value} is not an integer within 2^53 - 1"),
    };

    // Ordinal is by UTF-16 code unit; the default order depends on the culture.
    static IEnumerable<string> Members(JsonElement value) =>
        value.EnumerateObject()
            .OrderBy(field => field.Name, StringComparer.Ordinal)
            .Select(field => $"{Quote(field.Name)}:{Write(field.Value)}");

    // Every encoder in System.Text.Json escapes more than RFC 8785 allows.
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
