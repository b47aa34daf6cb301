using System;

namespace Carom
{
    public sealed partial class SlowClocks
    {
        /// <summary>Clocks of your own. The server refuses either if it is over 30 days.</summary>
        /// <param name="turn">For each turn and each choice. Zero turns the clock off.</param>
        /// <param name="reserve">For each seat, over the whole match.</param>
        /// <exception cref="ArgumentOutOfRangeException">A span is negative, or too long to be sent.</exception>
        public SlowClocks(TimeSpan turn, TimeSpan reserve = default) =>
            (RawTurnMs, RawReserveMs) = (ToWire(turn, nameof(turn)), ToWire(reserve, nameof(reserve)));

        /// <summary>The server's own: a day for each turn, and no reserve.</summary>
        public static SlowClocks Default { get; } = new();

        /// <summary>No clock. The match is abandoned only after 30 days without a move.</summary>
        public static SlowClocks Untimed { get; } = new(TimeSpan.Zero);

        /// <summary>For each turn and each choice. Zero is no clock, and null is the server's default.</summary>
        public TimeSpan? Turn => FromWire(RawTurnMs);

        /// <summary>For each seat, over the whole match. Null is the server's default.</summary>
        public TimeSpan? Reserve => FromWire(RawReserveMs);

        private static TimeSpan? FromWire(int? raw) => raw == null ? null : TimeSpan.FromMilliseconds((uint)raw.Value);

        private static int ToWire(TimeSpan span, string name)
        {
            // Rounded up, so that no clock is turned off by being short.
            double ms = Math.Ceiling(span.TotalMilliseconds);
            if (span >= TimeSpan.Zero && ms <= uint.MaxValue) return unchecked((int)(uint)ms);
            throw new ArgumentOutOfRangeException(name, span, "A slow match's clock is from zero to 30 days.");
        }
    }
}
