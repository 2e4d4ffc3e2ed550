using System;
using System.Collections.Generic;
using Newtonsoft.Json.Linq;

namespace Conformance
{
    /// <summary>
    /// The rules of one suite. Newtonsoft JSON reads the config and writes the state: public fields and
    /// properties, with names in camel case. In the editor an engine runs on the main thread, so it may
    /// use Unity's API.
    /// </summary>
    abstract class Engine<TConfig, TState>
    {
        public abstract TState Start(TConfig config, JToken seed);

        /// <summary>Returns the next state: a new one, or the same one changed.</summary>
        public abstract TState Step(TConfig config, TState state, JToken command);

        /// <summary>Returns null where the suite has no digest.</summary>
        public virtual string Digest(TConfig config, TState state) => null;

        /// <summary>Lists the legal commands, or a sample of them, and none once the game is over.</summary>
        public virtual IEnumerable<object> Moves(TConfig config, TState state) => throw new NotSupportedException();

        /// <summary>Gives what to write in place of the state itself. A state that holds a Vector3 needs it.</summary>
        public virtual object Save(TState state) => state;

        /// <summary>Makes a state from what was written of it. Without it, no saved game is resumed.</summary>
        public virtual TState Restore(TConfig config, JToken saved) => throw new NotSupportedException();
    }

    /// <summary>Thrown by an engine to refuse a whole case, with a code from the suite's RULES.md.</summary>
    sealed class RefusalException : Exception
    {
        public RefusalException(string code, string message, object detail = null) : base(message) =>
            (Code, Detail) = (code, detail);

        public string Code { get; }
        public object Detail { get; }
    }

    static class JTokenExtensions
    {
        /// <summary>Reads a value, such as a command or a saved state, into a type of yours.</summary>
        public static T As<T>(this JToken value) => value.ToObject<T>(Json.Serializer);

        /// <summary>Reads an integer in lowest..highest. Numbers count by value, so 3.0 is 3.</summary>
        public static long? IntegerIn(this JToken value, long lowest, long highest) => (value as JValue)?.Value switch
        {
            long number when number >= lowest && number <= highest => number,
            double number when number == Math.Floor(number) && number >= lowest && number <= highest => (long)number,
            _ => null,
        };

        /// <summary>Reads x from an object that is exactly {name: x}.</summary>
        public static JToken OnlyField(this JToken value, string name) =>
            value is JObject { Count: 1 } fields ? fields[name] : null;
    }
}
