#if !UNITY_WEBGL || UNITY_EDITOR
using System;
using System.IO;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Net.WebSockets;
using System.Security.Cryptography;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Carom.Transports
{
    /// <summary>
    /// Opens .NET's own WebSocket, as <c>ClientWebSocket</c> does. In Unity's Mono that one leaves Nagle's
    /// algorithm on and hides its socket, so a command after a Pong would wait a round trip and lose its place.
    /// </summary>
    internal static class NativeHandshake
    {
        /// <summary>Cancelling closes the connection, even after it has opened or failed to.</summary>
        public static async Task<WebSocket> OpenAsync(Uri url, string subprotocol, CancellationToken life)
        {
            Stream stream = new NetworkStream(await ConnectAsync(url, life), ownsSocket: true);
            if (url.Scheme == "wss")
            {
                var secure = new SslStream(stream);
                await secure.AuthenticateAsClientAsync(url.IdnHost);
                stream = secure;
            }

            string key = Convert.ToBase64String(Account.RandomBytes(16));
            string host = url.HostNameType == UriHostNameType.IPv6 ? url.Host : url.IdnHost;
            string[] offers = ProtocolLevel.Offers(subprotocol);
            byte[] request = Encoding.ASCII.GetBytes(
                $"GET {url.PathAndQuery} HTTP/1.1\r\nHost: {host}{(url.IsDefaultPort ? "" : $":{url.Port}")}\r\n"
                + "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                + $"Sec-WebSocket-Key: {key}\r\nSec-WebSocket-Protocol: {string.Join(", ", offers)}\r\n\r\n");
            await stream.WriteAsync(request, life);

            string[] head = await ReadHeadAsync(stream, life);
            if (!head[0].StartsWith("HTTP/1.1 101", StringComparison.Ordinal))
            {
                throw new IOException($"the server answered \"{head[0]}\" and opened no WebSocket");
            }
            string agreed = Array.Find(offers, offer => Has(head, "Sec-WebSocket-Protocol:", offer));
            if (!Has(head, "Sec-WebSocket-Accept:", Accept(key)) || agreed == null)
            {
                throw new IOException($"the server's answer does not open a WebSocket for {subprotocol}");
            }
            return WebSocket.CreateFromStream(stream, isServer: false, agreed, Timeout.InfiniteTimeSpan);
        }

        // Address by address, because Mono's TcpClient knows only IPv4, and a phone may have only IPv6.
        private static async Task<Socket> ConnectAsync(Uri url, CancellationToken life)
        {
            var failure = new SocketException((int)SocketError.HostNotFound);
            foreach (IPAddress address in await Dns.GetHostAddressesAsync(url.IdnHost))
            {
                life.ThrowIfCancellationRequested();
                try
                {
                    var socket = new Socket(address.AddressFamily, SocketType.Stream, ProtocolType.Tcp);
                    life.Register(socket.Dispose);
                    socket.NoDelay = true;
                    await socket.ConnectAsync(address, url.Port);
                    return socket;
                }
                catch (SocketException error)
                {
                    failure = error;
                }
            }
            throw failure;
        }

        // Byte by byte, since the first frame may follow in the same packet.
        private static async Task<string[]> ReadHeadAsync(Stream stream, CancellationToken life)
        {
            var head = new byte[Limits.HandshakeBytes];
            for (int length = 0; length < head.Length; length++)
            {
                if (await stream.ReadAsync(head.AsMemory(length, 1), life) == 0)
                {
                    throw new IOException("the server closed the connection and opened no WebSocket");
                }
                if (length >= 2 && head[length] == '\n' && head[length - 2] == '\n')
                {
                    return Encoding.ASCII.GetString(head, 0, length).Split("\r\n");
                }
            }
            throw new IOException($"the server's headers are over {Limits.HandshakeBytes} bytes");
        }

        private static bool Has(string[] head, string name, string value) => Array.Exists(
            head,
            line => line.StartsWith(name, StringComparison.OrdinalIgnoreCase) && line[name.Length..].Trim() == value);

        private static string Accept(string key)
        {
#pragma warning disable CA5350 // RFC 6455 prescribes SHA-1 here, and no secret rests on it.
            using var sha1 = SHA1.Create();
#pragma warning restore CA5350
            return Convert.ToBase64String(
                sha1.ComputeHash(Encoding.ASCII.GetBytes(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11")));
        }
    }
}
#endif
