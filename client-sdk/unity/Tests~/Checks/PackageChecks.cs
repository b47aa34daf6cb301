using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
using System.Text.RegularExpressions;

namespace Carom.Checks;

/// <summary>What the built assemblies refer to and offer, read from their metadata.</summary>
internal static class PackageChecks
{
    private const string Reflection =
        @"^System\.(Activator|Type::|Reflection\.(?!\w+Attribute)|"
        + @"Linq\.Expressions|Runtime\.Serialization|Delegate::(Create|Dynamic))|^Microsoft\.CSharp";

    // Interlocked is how the compiler adds to an event.
    private const string ThreadsTimersOrWaits =
        @"^System\.(Net\.|Timers\.|IO\.File|Threading\.(?!Tasks\.|CancellationToken::|Interlocked::CompareExchange))|"
        + "Task(`1)?::(Run|Delay|Wait|ContinueWith|ConfigureAwait|get_Result|get_Factory)";

    private static readonly Assembly[] Shipped =
        [typeof(MatchView).Assembly, typeof(CaromClient).Assembly, typeof(CaromRunner).Assembly];

    public static void NothingUsesReflectionOrMakesCodeAtRunTime()
    {
        foreach (string name in new[] { "Core", "Sync", "Presentation", "WebGL" })
        {
            Expect.Same("", Uses($"Carom.{name}", Reflection));
        }
        Expect.That(Uses("UnityEngine", Reflection).Contains("Activator"));
    }

    public static void AWebGLBuildHasNoThreadsTimersOrBlockingWaits()
    {
        Expect.Same("", Uses("Carom.WebGL", ThreadsTimersOrWaits));
        Expect.That(Uses("Carom.Sync", ThreadsTimersOrWaits).Contains("Task::Run"));
    }

    public static void EveryImportIsAFunctionOfTheJslib()
    {
        static string Signatures(string file, string pattern) => string.Join("\n",
            Regex.Matches(Repository.Read($"client-sdk/unity/Runtime/Presentation/WebGL/{file}"), pattern)
                .Select(
                    found =>
                        $"{found.Groups[1]}({string.Join(",", found.Groups[2].Value.Split(',').Select(it => it.Split(' ')[^1]))})"));

        string imports = Signatures("Jslib.cs", @"extern \w+ (\w+)\((.*)\)");
        Expect.That(imports.Contains("CaromSocketSend(id,bytes,length)"));
        Expect.Same(imports, Signatures("CaromSockets.jslib", @"(\w+): function \((.*)\)"));
    }

    public static void NoPublicNameClashesWithDotNetOrUnity()
    {
        // Types and namespaces of Unity that a card game's SDK might also want.
        const string Unity =
            "Animation Animator Attribute Bounds Cache Collision Entity Event EventType Grid Keyframe Leaderboard "
            + "Logger Match MatchInfoSnapshot Motion Outline Path Ping Player PlayerLoop Playable Pose Random Range "
            + "Resolution Resources Score Session Signal SignalAsset Space State Status Time Timeline Transport";
        HashSet<string> taken = [.. Unity.Split(' '), .. PublicTypes(Built("UnityEngine"))];
        foreach (string file in Directory.GetFiles(Path.GetDirectoryName(typeof(object).Assembly.Location),
            "System.*.dll"))
        {
            taken.UnionWith(PublicTypes(file));
        }

        Expect.That(taken.Contains("Point") && taken.Contains("ConnectionState"));
        Expect.Same("", string.Join(" ", Shipped.SelectMany(it => PublicTypes(it.Location)).Where(taken.Contains)));
    }

    public static void TheQuickStartOfTheDocsIsTheSampleAndHasAtMostTwentyLines()
    {
        string code = Repository.Read("client-sdk/unity/Samples~/QuickStart/QuickStart.cs");
        Expect.That(code.TrimEnd().Split('\n').Length <= 20);
        Expect.That(Repository.Read("docs/unity.md").Contains($"```csharp\n{code}```"));
    }

    public static void TheSamplesLookWhereCaromDevListens()
    {
        string address = Regex.Match(Repository.Read("backend/cli/dev.rs"), @"serve on \[default: (.+)\]").Groups[1].Value;
        Expect.Same($"http://{address}", new QuickStart().server);
        Expect.Same($"http://{address}", new Samples.DuelSample().server);
    }

    private static string Built(string assembly) => Path.Combine(AppContext.BaseDirectory, assembly + ".dll");

    private static List<string> PublicTypes(string file)
    {
        using var image = new PEReader(File.OpenRead(file));
        if (!image.HasMetadata) return [];
        MetadataReader metadata = image.GetMetadataReader();
        return metadata.TypeDefinitions.Select(metadata.GetTypeDefinition)
            .Where(type => (type.Attributes & TypeAttributes.VisibilityMask) == TypeAttributes.Public)
            .Select(type => metadata.GetString(type.Name)).ToList();
    }

    /// <summary>The members of other assemblies that this one calls, as Type::Member, that fit the pattern.</summary>
    private static string Uses(string assembly, string pattern)
    {
        using var image = new PEReader(File.OpenRead(Built(assembly)));
        MetadataReader metadata = image.GetMetadataReader();
        return string.Join(" ", metadata.MemberReferences.Select(metadata.GetMemberReference)
            .Select(member => $"{TypeName(metadata, member.Parent)}::{metadata.GetString(member.Name)}")
            .Where(name => Regex.IsMatch(name, pattern)));
    }

    private static string TypeName(MetadataReader metadata, EntityHandle handle)
    {
        if (handle.Kind == HandleKind.TypeSpecification)
        {
            BlobReader signature =
                metadata.GetBlobReader(metadata.GetTypeSpecification((TypeSpecificationHandle)handle).Signature);
            if (signature.ReadSignatureTypeCode() != SignatureTypeCode.GenericTypeInstance) return "";
            signature.ReadSignatureTypeCode();
            handle = signature.ReadTypeHandle();
        }
        if (handle.Kind != HandleKind.TypeReference) return "";
        TypeReference type = metadata.GetTypeReference((TypeReferenceHandle)handle);
        return $"{metadata.GetString(type.Namespace)}.{metadata.GetString(type.Name)}";
    }
}
