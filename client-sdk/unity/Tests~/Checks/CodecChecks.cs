using System.Text.Json.Nodes;

namespace Carom.Checks;

/// <summary>The codec against prost, on the samples that <c>carom-codegen --samples</c> prints.</summary>
internal static class CodecChecks
{
    private static readonly Dictionary<string, Type> Messages =
        typeof(Codec).Assembly.GetTypes().Where(type => type.IsClass && type.IsAssignableTo(typeof(IMessage)))
            .ToDictionary(type => type.Name);

    private static readonly Lazy<JsonNode[]> Samples =
        new(
            () =>
                File.ReadLines(Repository.PathOf("target/unity/samples.jsonl")).Select(line => JsonNode.Parse(line))
                    .ToArray());

    public static void EveryMessageIsWrittenAsProstWritesIt()
    {
        JsonNode[] plain = Of("plain");
        Expect.That(plain.Select(sample => (string)sample["type"]).ToHashSet().SetEquals(Messages.Keys));
        foreach (JsonNode sample in plain)
        {
            var built = (IMessage)ProtoJson.Parse(Messages[(string)sample["type"]], sample["json"]);
            Expect.Same((string)sample["written"], ProtoJson.Hex(built).ToLower(), sample.ToJsonString());
        }
        Console.WriteLine($"        {plain.Length} samples of {Messages.Count} messages");
    }

    public static void EveryMessageIsReadAsProstReadsIt() => Expect.Same(0, RefusalsAmong("plain"));

    public static void UnknownFieldsAreSkippedAndUnknownEnumValuesKept() => Expect.Same(0, RefusalsAmong("extended"));

    public static void CutBytesAreAnErrorWhereverProstSaysSo() =>
        Expect.That(RefusalsAmong("cut") > Of("cut").Length / 3);

    public static void GarbledBytesAreAnErrorWhereverProstSaysSo() =>
        Expect.That(RefusalsAmong("garbled") > Of("garbled").Length / 3);

    public static void EndlessGroupsAndHugeLengthsAreErrors()
    {
        Expect.Throws<InvalidDataException>(
            () => Codec.Decode(Enumerable.Repeat((byte)0x7b, 1_000_000).ToArray(), new Ready()));
        Expect.Throws<InvalidDataException>(() => Codec.Decode([0x0a, 0xff, 0xff, 0xff, 0xff, 0x0f], new Hello()));
    }

    public static void AViewWithAddedFieldsHasTheHashesThatRustGivesIt()
    {
        JsonNode[] views = Of("extended").Where(sample => sample["view_hash"] != null).ToArray();
        Expect.That(views.Length > 0);
        foreach (JsonNode sample in views)
        {
            Expect.Same((uint)sample["view_hash"], ViewHash.Of((MatchView)Read(sample)));
            Expect.Same((uint)sample["extended_hash"], ViewHash.Extended((MatchView)Read(sample)));
        }
    }

    public static void BothHashesMatchTheVectorsThatEverySdkShares()
    {
        CompareWithVectors("view_hash", ViewHash.Of);
        CompareWithVectors("extended_hash", ViewHash.Extended);
    }

    private static void CompareWithVectors(string name, Func<MatchView, uint> hash)
    {
        JsonArray vectors = JsonNode.Parse(Repository.Read($"protocol/vectors/{name}.json")).AsArray();
        Expect.That(vectors.Count > 0);
        foreach (JsonNode vector in vectors)
        {
            Expect.Same((uint)vector[name], hash(ProtoJson.Parse<MatchView>(vector["view"])), (string)vector["name"]);
        }
    }

    private static JsonNode[] Of(string variety) =>
        Samples.Value.Where(sample => (string)sample["variety"] == variety).ToArray();

    private static IMessage Read(JsonNode sample) =>
        Codec.Decode(
            Convert.FromHexString((string)sample["bytes"]), (IMessage)Activator.CreateInstance(
                Messages[(string)sample["type"]], true));

    private static int RefusalsAmong(string variety)
    {
        int refusals = 0;
        foreach (JsonNode sample in Of(variety))
        {
            string written = null;
            try
            {
                written = ProtoJson.Hex(Read(sample)).ToLower();
            }
            catch (InvalidDataException)
            {
                refusals++;
            }
            Expect.Same((string)sample["written"], written, sample.ToJsonString());
        }
        Console.WriteLine($"        {Of(variety).Length} {variety} samples, {refusals} refused");
        return refusals;
    }
}
