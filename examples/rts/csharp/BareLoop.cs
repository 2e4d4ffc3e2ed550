using System.Text.Json;
using System.Text.Json.Serialization;
using Rts;

namespace Adapter;

/// <summary>Replays recordings without the harness, as the baseline of the benchmark.</summary>
static class BareLoop
{
    sealed record Header(long Seed, Config Balance);

    [JsonNumberHandling(JsonNumberHandling.AllowReadingFromString)]
    sealed record Line(long T, Command[] In, ulong Sum);

    public static int Verify(string[] paths) => paths.Count(path => !IsSound(path)) == 0 ? 0 : 1;

    static bool IsSound(string path)
    {
        using var file = new StreamReader(path);
        var header = JsonSerializer.Deserialize<Header>(file.ReadLine()!, Protocol.Options)!;
        var world = World.New(header.Balance, header.Seed);
        var tick = new Command("tick");
        while (file.ReadLine() is { } text)
        {
            var line = JsonSerializer.Deserialize<Line>(text, Protocol.Options)!;
            foreach (var command in line.In)
            {
                world.Apply(header.Balance, command);
            }
            world.Apply(header.Balance, tick);
            if (world.Checksum != line.Sum)
            {
                Console.WriteLine($"{path} differs at tick {line.T}");
                return false;
            }
        }
        return true;
    }
}
