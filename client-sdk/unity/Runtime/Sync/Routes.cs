using System;
using System.Collections.Generic;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using Carom.Transports;
using Carom.Wire;

namespace Carom
{
    /// <summary>The server's addresses, and one protobuf request to any of them.</summary>
    internal sealed class Routes
    {
        private const string MediaType = "application/x-protobuf";

        private readonly string _root;
        private readonly ICaromTransport _transport;
        private readonly MainLoop _loop;

        public Routes(string url, ICaromTransport transport, MainLoop loop)
        {
            if (!Uri.TryCreate(url, UriKind.Absolute, out Uri root) || root.Scheme is not ("http" or "https"))
            {
                throw new ArgumentException(
                    $"\"{url}\" is not a server's address, such as https://play.example.com.", nameof(url));
            }
            _root = root.GetLeftPart(UriPartial.Path).TrimEnd('/') + "/v1/";
            _transport = transport;
            _loop = loop;
        }

        /// <summary>A name or an id as one piece of a path.</summary>
        public static string Segment(string text)
        {
            if (text is null or "" or "." or "..") throw new ArgumentException($"\"{text}\" is not a name or an id.");
            return Uri.EscapeDataString(text);
        }

        public static string Page(string path, int limit, string cursor) =>
            FormattableString.Invariant($"{path}?limit={limit}")
                + (string.IsNullOrEmpty(cursor) ? "" : "&cursor=" + Uri.EscapeDataString(cursor));

        public ICaromSocket OpenSocket(string path) =>
            _transport.Open(new Uri("ws" + _root["http".Length..] + path), "carom.v1");

        /// <param name="holdWhile">Marks a request that the server holds. It is cancelled once this is false.</param>
        public async Task<T> CallAsync<T>(
            string method, string path, string token, IMessage body, T answer, CancellationToken cancellation,
            Func<bool> holdWhile = null)
            where T : class, IMessage
        {
            _loop.CheckUsable();
            cancellation.ThrowIfCancellationRequested();
            var url = new Uri(_root + path);
            var headers =
                new Dictionary<string, string> { ["Accept"] = MediaType, ["Carom-Level"] = ProtocolLevel.Number };
            if (body != null) headers["Content-Type"] = MediaType;
            if (token != null) headers["Authorization"] = "Bearer " + token;

            using ICaromRequest request = Start(method, url, headers, body == null ? null : Codec.Encode(body));
            int limitMs = holdWhile == null ? Limits.RequestMs : Limits.HeldRequestMs;
            long giveUp = _loop.AwakeMs + limitMs;
            bool IsUnwanted() => holdWhile != null && !holdWhile();
            await _loop.Until(() => request.IsDone || _loop.AwakeMs >= giveUp || IsUnwanted(), cancellation);
            if (IsUnwanted()) throw new OperationCanceledException();
            if (!request.IsDone) throw Unreachable(url, $"it did not answer in {limitMs / 1000} s");
            if (request.Failure != null) throw Unreachable(url, request.Failure);

            byte[] bytes = request.Body ?? Array.Empty<byte>();
            if (request.Status / 100 != 2) throw Refusal(url, request.Status, bytes);
            try
            {
                return Codec.Decode(bytes, answer);
            }
            catch (InvalidDataException error)
            {
                throw new CaromException("bad_answer", $"Is {url} a Carom server? {error.Message}");
            }
        }

        private ICaromRequest Start(string method, Uri url, Dictionary<string, string> headers, byte[] body)
        {
            try
            {
                return _transport.Request(method, url, headers, body);
            }
            catch (Exception error)
            {
                throw Unreachable(url, error.Message);
            }
        }

        private static CaromException Unreachable(Uri url, string why) =>
            new("unreachable", $"Could not reach {url}: {why}");

        private static CaromException Refusal(Uri url, int status, byte[] body)
        {
            var problem = new Problem();
            try
            {
                Codec.Decode(body, problem);
            }
            catch (InvalidDataException)
            {
                // A proxy's own error page.
                problem.Code = "";
            }
            if (problem.Code != "")
            {
                return new CaromException(problem.Code, problem.Detail != "" ? problem.Detail : problem.Title)
                {
                    Ban = problem.Ban,
                    LowestBuild = problem.LowestBuild,
                };
            }
            return new CaromException(
                status >= 500 ? "unreachable" : "bad_answer", $"{url} answered with HTTP {status}.");
        }
    }
}
