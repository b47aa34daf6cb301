using System;
using System.Collections.Generic;

namespace Carom.Protocol
{
    /// <summary>An estimate of the server's clock, from the timestamps in its frames.</summary>
    internal sealed class ServerClock
    {
        // Each is the server's time minus local time at receipt. Delay only lowers it, so the highest is best.
        private readonly Queue<long> _offsetsMs = new();
        private long _bestOffsetMs;
        private bool _stale;

        public int RttMs { get; set; }

        public long ServerTime(long nowMs) => nowMs + _bestOffsetMs + RttMs / 2;

        /// <summary>
        /// Lets the next sample replace all others: it may be another node's, or the device may have slept.
        /// </summary>
        public void MarkStale() => _stale = true;

        public void Observe(long nowMs, long serverTimestamp)
        {
            if (_stale) _offsetsMs.Clear();
            else if (_offsetsMs.Count == Limits.ClockSamples) _offsetsMs.Dequeue();
            _stale = false;
            _offsetsMs.Enqueue(serverTimestamp - nowMs);
            _bestOffsetMs = long.MinValue;
            foreach (long offsetMs in _offsetsMs) _bestOffsetMs = Math.Max(_bestOffsetMs, offsetMs);
        }
    }
}
