using System.Text.Json;

namespace Adapter;

/// <summary>
/// The rules of one suite. System.Text.Json reads the config and writes the state, with
/// property names in camel case: records suit both. Only Start and Step are required.
/// </summary>
interface IEngine<TConfig, TState>
{
    TState Start(TConfig config, JsonElement seed);

    /// <summary>Returns the next state: a new one, or the same one changed.</summary>
    TState Step(TConfig config, TState state, JsonElement command);

    /// <summary>Returns null where the suite has no digest.</summary>
    string? Digest(TConfig config, TState state) => null;

    /// <summary>Lists the legal commands, or a sample of them, and none once the game is over.</summary>
    IEnumerable<object> Moves(TConfig config, TState state) => throw new NotSupportedException();

    /// <summary>Gives what to write in place of the state itself.</summary>
    object? Save(TState state) => state;

    /// <summary>Makes a state from what was written of it. Without it, no saved game is resumed.</summary>
    TState Restore(TConfig config, JsonElement saved) => throw new NotSupportedException();
}

/// <summary>Thrown by an engine to refuse a whole case, with a code from the suite's RULES.md.</summary>
sealed class RefusalException(string code, string message, object? detail = null) : Exception(message)
{
    public string Code { get; } = code;
    public object? Detail { get; } = detail;
}

static class JsonElementExtensions
{
    /// <summary>Reads a value, such as a command or a saved state, into a type of yours.</summary>
    public static T As<T>(this JsonElement value) => value.Deserialize<T>(Protocol.Options)!;

    /// <summary>Reads an integer in lowest..highest. Numbers count by value, so 3.0 is 3.</summary>
    public static long? IntegerIn(this JsonElement value, long lowest, long highest) =>
        value.ValueKind == JsonValueKind.Number
        && value.TryGetDouble(out var number)
        && double.IsInteger(number) && number >= lowest && number <= highest
            ? (long)number
            : null;

    /// <summary>Reads x from an object that is exactly {name: x}.</summary>
    public static JsonElement? OnlyField(this JsonElement value, string name) =>
        value.ValueKind == JsonValueKind.Object
        && value.EnumerateObject().Count() == 1
        && value.TryGetProperty(name, out var field)
            ? field
            : null;
}
