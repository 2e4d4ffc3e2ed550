using System.Text;
using System.Text.Json;

namespace Adapter;

sealed record Request(
    string Op, long Id, string Suite, JsonElement Config, bool Trace, int From, bool Moves, string[]? Checksum, Case[] Cases);

sealed record Case(JsonElement Seed, JsonElement State, int? Game, int[]? Digests, JsonElement[] Commands);

/// <summary>An engine of any config and state.</summary>
interface ISuite
{
    IEnumerable<string> Capabilities();

    /// <summary>Gives the result of each case in a request.</summary>
    object[] Run(Request request);
}

/// <summary>Adapter protocol, version 1. Adding a suite changes nothing here.</summary>
static class Protocol
{
    public static readonly JsonSerializerOptions Options = new()
    {
        PropertyNamingPolicy = JsonNamingPolicy.CamelCase,
        IncludeFields = true,
        MaxDepth = 256, // The default of 64 is below the protocol's limit.
    };

    /// <summary>Answers requests on standard input until it ends.</summary>
    public static void Serve(Dictionary<string, ISuite> suites)
    {
        // Raw streams, because the console's encoding depends on the machine.
        using var requests = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8, bufferSize: 1 << 16);
        using var replies = Console.OpenStandardOutput();
        Console.SetOut(Console.Error); // What an engine prints must not reach the protocol.
        var capabilities = suites.ToDictionary(suite => suite.Key, suite => suite.Value.Capabilities());
        while (requests.ReadLine() is { } line)
        {
            var request = JsonSerializer.Deserialize<Request>(line, Options)!;
            object reply = request.Op == "hello"
                ? new { Protocol = 1, Language = "csharp", Suites = suites.Keys, SuiteCapabilities = capabilities }
                : new { request.Id, Results = suites[request.Suite].Run(request) };
            JsonSerializer.Serialize(replies, reply, Options);
            replies.Write("\n"u8);
            replies.Flush();
        }
    }

    public static ISuite Offer<TConfig, TState>(IEngine<TConfig, TState> engine) => new Suite<TConfig, TState>(engine);
}

sealed class Suite<TConfig, TState>(IEngine<TConfig, TState> engine) : ISuite
{
    /// <summary>By number, the state of each game that the harness may go on with.</summary>
    readonly Dictionary<int, TState> games = [];

    public IEnumerable<string> Capabilities()
    {
        yield return "continue";
        yield return "digests";
        if (Defines(nameof(engine.Moves)))
        {
            yield return "moves";
        }
        if (Defines(nameof(engine.Restore)))
        {
            yield return "restore";
        }
    }

    public object[] Run(Request request)
    {
        var config = new Lazy<TConfig>(() => Load(request.Config));
        return Array.ConvertAll(request.Cases, played =>
        {
            try
            {
                return Play(config.Value, request, played);
            }
            catch (RefusalException refusal)
            {
                return new { Error = refusal.Code, refusal.Message, refusal.Detail };
            }
        });
    }

    /// <summary>Whether the engine has its own version of one of IEngine's optional methods.</summary>
    bool Defines(string name) =>
        engine.GetType().GetInterfaceMap(typeof(IEngine<TConfig, TState>)).TargetMethods
            .Any(method => method.Name.EndsWith(name, StringComparison.Ordinal) && !method.DeclaringType!.IsInterface);

    static TConfig Load(JsonElement config)
    {
        try
        {
            return config.As<TConfig>();
        }
        catch (JsonException error)
        {
            throw new RefusalException("invalid_config", error.Message);
        }
    }

    object Play(TConfig config, Request request, Case played)
    {
        var state = Begin(config, played);
        var states = new List<JsonElement>();
        var digests = new List<object?>();
        var digested = played.Digests ?? [];
        for (var step = 0; step <= played.Commands.Length; step++)
        {
            if (step > 0)
            {
                state = engine.Step(config, state, played.Commands[step - 1]);
            }
            if (step == played.Commands.Length || (request.Trace && step >= request.From))
            {
                states.Add(Saved(state));
            }
            if (digests.Count < digested.Length && step == digested[digests.Count])
            {
                digests.Add(request.Checksum is { } keys ? Field(Saved(state), keys) : engine.Digest(config, state));
            }
        }
        if (played.Game is { } number)
        {
            games[number] = state;
        }
        // Written at once: a later case may go on with this game, and change what a move refers to.
        JsonElement? moves = request.Moves ? Written(engine.Moves(config, state)) : null;
        return new { States = states, Digest = engine.Digest(config, state), Digests = digests, Moves = moves };
    }

    TState Begin(TConfig config, Case played) =>
        played.Seed.ValueKind != JsonValueKind.Undefined ? engine.Start(config, played.Seed)
        : played.State.ValueKind != JsonValueKind.Undefined ? engine.Restore(config, played.State)
        : games[played.Game!.Value];

    JsonElement Saved(TState state) => engine.Save(state) switch
    {
        TState itself => Written(itself), // As TState, whose attributes may add a type discriminator.
        var other => Written(other),
    };

    static JsonElement Written<T>(T value) => JsonSerializer.SerializeToElement(value, Protocol.Options);

    static JsonElement? Field(JsonElement value, string[] keys)
    {
        foreach (var key in keys)
        {
            if (value.ValueKind != JsonValueKind.Object || !value.TryGetProperty(key, out value))
            {
                return null;
            }
        }
        return value;
    }
}
