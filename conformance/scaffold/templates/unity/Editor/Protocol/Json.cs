using System;
using System.Globalization;
using System.IO;
using System.Reflection;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;
using Newtonsoft.Json.Serialization;

namespace Conformance
{
    /// <summary>Newtonsoft JSON, set up to keep every value intact.</summary>
    static class Json
    {
        const int MaxDepth = 256; // The default of 64 is below the protocol's limit.

        public static readonly JsonSerializer Serializer = new()
        {
            ContractResolver = new CamelCaseMembers(),
            // Otherwise what is read would be added to a list that a field starts with.
            ObjectCreationHandling = ObjectCreationHandling.Replace,
            MetadataPropertyHandling = MetadataPropertyHandling.Ignore,
            MaxDepth = MaxDepth,
        };

        public static JToken Parse(string text) => JToken.ReadFrom(new JsonTextReader(new StringReader(Decimals.Respelt(text)))
        {
            DateParseHandling = DateParseHandling.None,
            MaxDepth = MaxDepth,
        });

        public static string Write(object value)
        {
            var text = new StringWriter(CultureInfo.InvariantCulture);
            Serializer.Serialize(new ExactWriter(text), value);
            return text.ToString();
        }

        /// <summary>Newtonsoft's own resolver would change the keys of dictionaries too.</summary>
        sealed class CamelCaseMembers : DefaultContractResolver
        {
            readonly CamelCasePropertyNamesContractResolver names = new();

            protected override JsonProperty CreateProperty(MemberInfo member, MemberSerialization serialization)
            {
                var property = base.CreateProperty(member, serialization);
                if (member.GetCustomAttribute<JsonPropertyAttribute>()?.PropertyName is null)
                {
                    property.PropertyName = names.GetResolvedPropertyName(property.PropertyName);
                }
                return property;
            }
        }

        /// <summary>Refuses NaN, which Newtonsoft writes as a string, and writes a float as .NET does.</summary>
        sealed class ExactWriter : JsonTextWriter
        {
            public ExactWriter(TextWriter text) : base(text) { }

            public override void WriteValue(double value) => WriteRawValue(Digits(value, 17));

            // Mono goes from seven digits straight to nine, where .NET and Go write eight if those will do.
            public override void WriteValue(float value)
            {
                var count = 6;
                while (count < 9 && (float)double.Parse(Digits(value, count), CultureInfo.InvariantCulture) != value)
                {
                    count++;
                }
                WriteRawValue(Digits(value, count));
            }

            public override void WriteValue(double? value) => WriteValue((object)value);

            public override void WriteValue(float? value) => WriteValue((object)value);

            static string Digits(double value, int count) => double.IsNaN(value) || double.IsInfinity(value)
                ? throw new NotFiniteNumberException($"JSON cannot hold the number {value}")
                : value.ToString("G" + count, CultureInfo.InvariantCulture);
        }
    }
}
