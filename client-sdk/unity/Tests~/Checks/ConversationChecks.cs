using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using Carom.Protocol;
using Commands = System.Collections.Generic.List<(Carom.CommandHandle Handle, Carom.Wire.CommandAction Action)>;

namespace Carom.Checks;

/// <summary>Runs protocol/conversations, as the Rust SDK does. docs/protocol.md has the format.</summary>
internal static class ConversationChecks
{
    public static void EverySharedConversationGoesAsWritten()
    {
        string[] files = Directory.GetFiles(Repository.PathOf("protocol/conversations"));
        Expect.That(files.Length > 0);
        foreach (string file in files) Run(Path.GetFileName(file), JsonNode.Parse(File.ReadAllText(file)));
        Console.WriteLine($"        {files.Length} conversations");
    }

    public static void AConversationThatGoesOtherwiseFails()
    {
        var wrong = JsonNode.Parse("""{"socket": "match", "hello": {}, "steps": [{"at": 0, "input": {"tick": {}}, "requests": [{"connect": 2}]}]}""");
        Expect.That(Expect.Throws<Exception>(() => Run("wrong", wrong)).Message.Contains("wrong, at 0"));
    }

    private static void Run(string name, JsonNode conversation)
    {
        var hello = ProtoJson.Parse<Hello>(conversation["hello"]);
        LinkCore core = (string)conversation["socket"] == "queue" ? new QueueCore(hello) : new MatchCore(hello);
        var commands = new Commands();
        foreach (JsonNode step in conversation["steps"].AsArray())
        {
            Give(core, step, commands);
            IEnumerable<string> wanted = (step["requests"]?.AsArray() ?? []).Select(Request)
                .Concat((step["events"]?.AsArray() ?? []).Select(words => (string)words));
            IEnumerable<string> found =
                core.Requests.Select(Request).Concat(core.Notices.Select(notice => Words(notice, commands)));
            Expect.Same(string.Join("; ", wanted), string.Join("; ", found), $"{name}, at {step["at"]}");
            core.Requests.Clear();
            core.Notices.Clear();
        }
    }

    private static void Give(LinkCore core, JsonNode step, Commands commands)
    {
        long now = (long)step["at"];
        (string input, JsonNode value) = step["input"].AsObject().Single();
        var match = core as MatchCore;
        switch (input)
        {
            case "tick": core.Tick(now); break;
            case "opened": core.Opened(now, (int)value); break;
            case "closed": core.Closed(now, (int)value); break;
            case "frame": core.Received(now, (int)step["socket"], ProtoJson.Parse<ServerFrame>(value)); break;
            case "renewed": core.Renewed(now, (string)value); break;
            case "renewal_refused": core.RenewalRefused((string)value); break;
            case "leave": ((QueueCore)core).Leave(now); break;
            case "ready": match.Ready(now); break;
            case "signal" or "preview": match.SendOnce(ProtoJson.Parse<ClientFrame>(step["input"])); break;
            case "submit":
                commands.Add((new CommandHandle(null), ProtoJson.Parse<CommandAction>(value["action"])));
                match.Submit(now, commands[^1].Handle, (int)value["turn"], (int?)value["window"] ?? 0, commands[^1].Action);
                break;
            default: throw new Exception($"There is no input called {input}.");
        }
    }

    private static string Request(JsonNode request)
    {
        (string kind, JsonNode value) = request.AsObject().Single();
        return kind switch
        {
            "connect" => Request((RequestKind.Connect, (int)value, null)),
            "close" => Request((RequestKind.Close, (int)value, null)),
            "renew_token" => Request((RequestKind.RenewToken, 0, null)),
            "send" => Request((RequestKind.Send, 0, ProtoJson.Parse<ClientFrame>(value))),
            _ => throw new Exception($"There is no request called {kind}."),
        };
    }

    private static string Request((RequestKind Kind, int Attempt, ClientFrame Frame) request) =>
        request.Frame == null
            ? $"{request.Kind} {request.Attempt}"
            : $"{request.Frame.Kind.GetType().Name} {ProtoJson.Hex(request.Frame)}";

    private static string Words(object notice, Commands commands) => notice switch
    {
        PreSyncConfig => "config",
        Notice.NewView next => $"{(next.Result == null ? "view" : "result")} {next.Revision} turn {next.View.Turn}",
        Notice.Rewound rewound => $"rewound {rewound.From} to {rewound.To}",
        SeatOptions options => $"options {options.Revision} {options.SequenceId}",
        MatchStatus status => $"status {status.Serial}",
        Notice.Presence presence => presence.Joined ? "joined" : "disconnected",
        Notice.Progress progress => Words(progress, commands.FindIndex(it => it.Handle == progress.Handle) + 1, commands),
        Notice.Mismatch mismatch => $"mismatch {mismatch.Revision}",
        SeatSignal signal => $"signal {signal.Text}",
        PlayPreview preview => $"preview {preview.Id}",
        Refused refused => $"refused {WireName(refused.Code)}",
        Waiting waiting => $"waiting {waiting.WaitedMs}",
        Paired paired => $"paired {paired.MatchId}",
        Outcome outcome => $"ended {WireName(outcome.Reason)}",
        Bye bye => $"closed {WireName(bye.Reason)}",
        _ => throw new Exception($"There are no words for {notice}."),
    };

    private static string Words(Notice.Progress progress, int number, Commands commands) => progress.State switch
    {
        CommandState.Acked => $"acked {number}",
        CommandState.Planned => $"planned {number}",
        CommandState.Resolved when commands[number - 1].Action.StandingPass != null => $"settled {number} applied",
        CommandState.Resolved when progress.Revision == 0 => $"settled {number} took_back",
        CommandState.Resolved => $"settled {number} ran {progress.Revision}",
        CommandState.Fizzled => $"settled {number} fizzled {progress.Revision}",
        CommandState.Rejected => $"settled {number} rejected {WireName(progress.Rejected.Code)}",
        CommandState.Failed => $"settled {number} failed {WireName(progress.Refusal)}",
        _ => $"settled {number} {progress.State.ToString().ToLower()}",
    };

    private static string WireName(Enum value) =>
        Regex.Replace($"{value.GetType().Name}{value}", "(?<=.)[A-Z]", "_$0").ToUpper();
}
