using System;
using System.Globalization;
using System.Linq;
using System.Numerics;
using System.Text.RegularExpressions;

namespace Conformance
{
    /// <summary>
    /// Mono reads a decimal that lies nearly halfway between two doubles as the wrong one, which would
    /// look like a divergence: 35.07730688508423 is such a number.
    /// </summary>
    static class Decimals
    {
        static readonly Regex StringOrNumber = new(
            @"""(?>[^""\\]+|\\.)*""|(?<whole>\d+)(\.(?<fraction>\d+))?([eE](?<exponent>[-+]?\d+))?");

        /// <summary>Spells each decimal in JSON with the 17 digits of its double, which are never near halfway.</summary>
        public static string Respelt(string json) => StringOrNumber.Replace(json, match =>
            match.Groups["fraction"].Success || match.Groups["exponent"].Success
                ? Nearest(match).ToString("E16", CultureInfo.InvariantCulture)
                : match.Value);

        static double Nearest(Match number)
        {
            var (fraction, exponent) = (number.Groups["fraction"].Value, number.Groups["exponent"]);
            var tens = (exponent.Success ? int.Parse(exponent.Value, CultureInfo.InvariantCulture) : 0) - fraction.Length;
            // Both sides are scaled to whole numbers.
            var exact = BigInteger.Parse(number.Groups["whole"].Value + fraction) * BigInteger.Pow(10, Math.Max(tens, 0)) << 1074;
            var scale = BigInteger.Pow(10, Math.Max(-tens, 0));
            var guess = BitConverter.DoubleToInt64Bits(double.Parse(number.Value, CultureInfo.InvariantCulture));
            return BitConverter.Int64BitsToDouble(new[] { Math.Max(guess - 1, 0), guess, guess + 1 }
                .OrderBy(bits => BigInteger.Abs(TimesTwoTo1074(bits) * scale - exact))
                .ThenBy(bits => bits & 1)
                .First());
        }

        static BigInteger TimesTwoTo1074(long bits)
        {
            var (exponent, fraction) = ((int)(bits >> 52), bits & ((1L << 52) - 1));
            return exponent == 0 ? fraction : new BigInteger(fraction | 1L << 52) << (exponent - 1);
        }
    }
}
