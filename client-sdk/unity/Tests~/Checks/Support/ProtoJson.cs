using System.Collections;
using System.Reflection;
using System.Text.Json.Nodes;

namespace Carom.Checks;

/// <summary>Builds messages from protobuf's JSON mapping. The package has no JSON, and this uses no codec.</summary>
internal static class ProtoJson
{
    private const BindingFlags Members =
        BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.IgnoreCase;

    /// <summary>Takes ' for ", to be easy to write in a check.</summary>
    public static T Parse<T>(string json) => Parse<T>(JsonNode.Parse(json.Replace('\'', '"')));

    public static T Parse<T>(JsonNode json) => (T)Parse(typeof(T), json);

    public static string Hex(IMessage message) => Convert.ToHexString(Codec.Encode(message));

    public static object Parse(Type type, JsonNode json)
    {
        type = Nullable.GetUnderlyingType(type) ?? type;
        if (type.IsEnum) return EnumValue(type, json.ToString());
        if (type == typeof(int)) return unchecked((int)long.Parse(json.ToString()));
        if (json is not JsonObject fields) return Convert.ChangeType(json.ToString(), type);

        object message = Activator.CreateInstance(type, nonPublic: true);
        foreach ((string key, JsonNode value) in fields)
        {
            string name = key.Replace("_", "");
            PropertyInfo property =
                type.GetProperty($"Raw{name}", Members)
                ?? type.GetProperty(name.Equals(type.Name, StringComparison.OrdinalIgnoreCase) ? "Value" : name, Members)
                ?? throw new Exception($"{type.Name} has no {key}.");
            if (value is JsonArray items)
            {
                var list = (IList)property.GetValue(message);
                foreach (JsonNode item in items) list.Add(Parse(property.PropertyType.GenericTypeArguments[0], item));
            }
            else if (value != null)
            {
                property.SetValue(message, Parse(property.PropertyType, value));
            }
        }
        return message;
    }

    private static object EnumValue(Type type, string text)
    {
        if (int.TryParse(text, out int number)) return Enum.ToObject(type, number);
        string name = text.Replace("UNSPECIFIED", "NONE").Replace("_", "");
        string longest = Enum.GetNames(type).Where(it => name.EndsWith(it, StringComparison.OrdinalIgnoreCase)).MaxBy(
            it => it.Length);
        return Enum.Parse(type, longest ?? text);
    }
}
