using System;
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Conformance
{
    /// <summary>An engine of any config and state, and the games that are kept for one connection.</summary>
    interface ISuite
    {
        IEnumerable<string> Capabilities();

        /// <summary>Gives the result of each case in a request.</summary>
        List<object> Run(JToken request);
    }

    /// <summary>Adapter protocol, version 1. Adding a suite changes nothing here.</summary>
    static class Suite
    {
        public static ISuite Of<TConfig, TState>(Engine<TConfig, TState> engine) => new Suite<TConfig, TState>(engine);

        public static object Answer(Dictionary<string, ISuite> suites, JToken request) => (string)request["op"] == "hello"
            ? new
            {
                Protocol = 1,
                Language = "csharp",
                Suites = suites.Keys,
                SuiteCapabilities = suites.ToDictionary(suite => suite.Key, suite => suite.Value.Capabilities()),
            }
            : new { Id = request["id"], Results = suites[(string)request["suite"]].Run(request) };
    }

    sealed class Suite<TConfig, TState> : ISuite
    {
        readonly Engine<TConfig, TState> engine;

        /// <summary>By number, the state of each game that the harness may go on with.</summary>
        readonly Dictionary<int, TState> games = new();

        public Suite(Engine<TConfig, TState> engine) => this.engine = engine;

        public IEnumerable<string> Capabilities()
        {
            yield return "continue";
            yield return "digests";
            if (IsOverridden(new Func<TConfig, TState, object>(engine.Moves)))
            {
                yield return "moves";
            }
            if (IsOverridden(new Func<TConfig, JToken, TState>(engine.Restore)))
            {
                yield return "restore";
            }
        }

        public List<object> Run(JToken request)
        {
            var config = new Lazy<TConfig>(() => Load(request["config"]));
            return request["cases"].Select(played =>
            {
                try
                {
                    return Play(config.Value, request, played);
                }
                catch (RefusalException refusal)
                {
                    return new { Error = refusal.Code, refusal.Message, refusal.Detail };
                }
            }).ToList();
        }

        static bool IsOverridden(Delegate method) => method.Method.DeclaringType != typeof(Engine<TConfig, TState>);

        static TConfig Load(JToken config)
        {
            try
            {
                return config.As<TConfig>();
            }
            catch (Exception error) when (error is JsonException or FormatException or OverflowException)
            {
                throw new RefusalException("invalid_config", error.Message);
            }
        }

        object Play(TConfig config, JToken request, JToken played)
        {
            var commands = (JArray)played["commands"];
            var firstTraced = (bool?)request["trace"] == true ? (int?)request["from"] ?? 0 : commands.Count;
            var digested = played["digests"]?.As<int[]>() ?? Array.Empty<int>();
            var state = Begin(config, played);
            var states = new List<JRaw>();
            var digests = new List<object>();
            for (var step = 0; step <= commands.Count; step++)
            {
                if (step > 0)
                {
                    state = engine.Step(config, state, commands[step - 1]);
                }
                if (step >= firstTraced)
                {
                    states.Add(Written(engine.Save(state)));
                }
                if (digests.Count < digested.Length && step == digested[digests.Count])
                {
                    digests.Add(request["checksum"] is { } keys ? Field(state, keys) : engine.Digest(config, state));
                }
            }
            if ((int?)played["game"] is { } number)
            {
                games[number] = state;
            }
            var moves = (bool?)request["moves"] == true ? Written(engine.Moves(config, state)) : null;
            return new { States = states, Digest = engine.Digest(config, state), Digests = digests, Moves = moves };
        }

        TState Begin(TConfig config, JToken played) =>
            played["seed"] is { } seed ? engine.Start(config, seed)
            : played["state"] is { } saved ? engine.Restore(config, saved)
            : games[(int)played["game"]];

        object Field(TState state, JToken keys) => keys.Aggregate(
            Json.Parse(Json.Write(engine.Save(state))), (value, key) => (value as JObject)?[(string)key]);

        /// <summary>Written at once, since a later step may change the value in place.</summary>
        static JRaw Written(object value) => new(Json.Write(value));
    }
}
