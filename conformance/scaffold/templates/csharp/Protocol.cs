using System.Text;
using System.Text.Json;

namespace Adapter;

sealed record Request(string Op, long Id, string Suite, JsonElement Config, bool Trace, int From, Case[] Cases);

sealed record Case(JsonElement Seed, JsonElement? State, JsonElement[] Commands);

/// <summary>Gives the result of each case in a request.</summary>
delegate object[] Suite(Request request);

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
    public static void Serve(Dictionary<string, Suite> suites)
    {
        // Raw streams, because the console's encoding depends on the machine.
        using var requests = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8);
        using var replies = Console.OpenStandardOutput();
        Console.SetOut(Console.Error); // What an engine prints must not reach the protocol.
        while (requests.ReadLine() is { } line)
        {
            var request = JsonSerializer.Deserialize<Request>(line, Options)!;
            object reply = request.Op == "hello"
                ? new { Protocol = 1, Language = "csharp", Suites = suites.Keys, Capabilities = new[] { "restore" } }
                : new { request.Id, Results = suites[request.Suite](request) };
            JsonSerializer.Serialize(replies, reply, Options);
            replies.Write("\n"u8);
            replies.Flush();
        }
    }

    public static Suite Offer<TConfig, TState>(IEngine<TConfig, TState> engine) => request =>
    {
        var config = new Lazy<TConfig>(() => Load<TConfig>(request.Config));
        var firstTraced = request.Trace ? request.From : int.MaxValue;
        return Array.ConvertAll(request.Cases, played =>
        {
            try
            {
                return Play(engine, config.Value, played, firstTraced);
            }
            catch (RefusalException refusal)
            {
                return new { Error = refusal.Code, refusal.Message, refusal.Detail };
            }
        });
    };

    static TConfig Load<TConfig>(JsonElement config)
    {
        try
        {
            return config.Deserialize<TConfig>(Options)!;
        }
        catch (JsonException error)
        {
            throw new RefusalException("invalid_config", error.Message);
        }
    }

    static object Play<TConfig, TState>(IEngine<TConfig, TState> engine, TConfig config, Case played, int firstTraced)
    {
        var state = played.State is { } saved ? saved.Deserialize<TState>(Options)! : engine.Start(config, played.Seed);
        var states = new List<JsonElement>();
        for (var step = 0; step < played.Commands.Length; step++)
        {
            if (step >= firstTraced)
            {
                states.Add(JsonSerializer.SerializeToElement(state, Options));
            }
            state = engine.Step(config, state, played.Commands[step]);
        }
        states.Add(JsonSerializer.SerializeToElement(state, Options));
        return new { States = states, Digest = engine.Digest(config, state) };
    }
}
