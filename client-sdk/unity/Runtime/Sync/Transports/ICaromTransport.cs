using System;
using System.Collections.Generic;

namespace Carom.Transports
{
    /// <summary>
    /// A platform's sockets and HTTP. The client polls them from <see cref="CaromClient.Update"/>, so
    /// they never call back and must never block. An exception counts as a lost link.
    /// </summary>
    public interface ICaromTransport
    {
        /// <summary>
        /// Starts to open a WebSocket that asks for this subprotocol, or better for all of
        /// <see cref="ProtocolLevel.Offers"/>: a game that needs a later level turns away a socket that does not offer it.
        /// </summary>
        ICaromSocket Open(Uri url, string subprotocol);

        /// <summary>Starts an HTTP request. The body may be null.</summary>
        ICaromRequest Request(string method, Uri url, IReadOnlyDictionary<string, string> headers, byte[] body);
    }

    /// <summary>One WebSocket of binary messages. Disposing closes it, after what was already sent.</summary>
    public interface ICaromSocket : IDisposable
    {
        /// <summary>Whether the handshake is done.</summary>
        bool HasOpened { get; }

        /// <summary>Why it closed or never opened, for the developer; null until then.</summary>
        string CloseReason { get; }

        /// <summary>Sends one message, in order.</summary>
        void Send(byte[] message);

        /// <summary>The oldest unread message, even after a close; null if there is none.</summary>
        byte[] Receive();
    }

    /// <summary>One HTTP request. Disposing abandons it.</summary>
    public interface ICaromRequest : IDisposable
    {
        /// <summary>Whether it was answered or has failed. The rest is read only then.</summary>
        bool IsDone { get; }

        /// <summary>Why no whole answer came; null if one did, whatever its status.</summary>
        string Failure { get; }

        /// <summary>The answer's HTTP status.</summary>
        int Status { get; }

        /// <summary>The answer's body.</summary>
        byte[] Body { get; }
    }
}
