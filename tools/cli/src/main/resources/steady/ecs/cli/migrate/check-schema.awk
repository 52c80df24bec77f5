# Prints why a resource type's schema would refuse the properties of the moving resources. migrate.sh runs it on the
# schema that is registered, which may differ from the one that the plan was checked with.
#
# It checks the names of properties, types, enum, required, and the limits of numbers, text, lists and mappings. It
# passes over every other keyword, since a wrong refusal would block a sound migration.
#
# "type" is the resource type, and "part" says which input is being read:
#   stack        rows of parameter:NAME and its value
#   resources    a row for each resource of the stack, with its logical id first
#   schema       the type's schema
#   properties   rows of logical id, type, and properties as JSON. In them, null is a value that only CloudFormation
#                knows, and {"Ref": NAME} is a parameter. A resource has several rows if it has an Fn::If.

BEGIN { FS = "\t" }

part == "stack" && sub(/^parameter:/, "", $1) && $2 != "****" && $2 !~ /[{][{]resolve:/ { parameter[$1] = $2 }
part == "resources" { is_in_stack[$1] = 1 }
part == "schema" { schema_text = schema_text " " $0 }
part == "properties" && $2 == type && ($1 in is_in_stack) {
  if (!root) root = parse(schema_text)
  if (member(root, "properties")) check(parse($3), root, $1)
  else refuse("The schema of " type, "cannot be read")
}

# JSON is read into numbered nodes. Each has a kind ("{", "[", "null" or "scalar"), and either a text, or a size and
# children. Escapes in strings stay as they are written, and 0 stands for no node.
function parse(json,    pieces, count, i, words, n, j) {
  gsub(/\\\\/, "\\u005C", json)
  gsub(/\\"/, "\\u0022", json)
  count = split(json, pieces, "\"")
  tokens = 0
  for (i = 1; i <= count; i++) {
    if (i % 2 == 0) {
      token[++tokens] = "\"" pieces[i]
    } else {
      gsub(/[:,\r]/, " ", pieces[i])
      gsub(/\[|\]|[{}]/, " & ", pieces[i])
      n = split(pieces[i], words, " ")
      for (j = 1; j <= n; j++) token[++tokens] = words[j]
    }
  }
  position = 0
  return read_node()
}

function read_node(    node, first, key, item) {
  node = ++nodes
  first = token[++position]
  if (first != "{" && first != "[") {
    kind[node] = first == "null" ? "null" : "scalar"
    sub(/^"/, "", first)
    text[node] = first
    return node
  }
  kind[node] = first
  size[node] = 0
  while (position < tokens && token[position + 1] != "}" && token[position + 1] != "]") {
    key = first == "{" ? substr(token[++position], 2) : size[node] + 1
    item = read_node()
    key_at[node, ++size[node]] = key
    child[node, key] = item
  }
  position++
  return node
}

function member(node, key) {
  return ((node, key) in child) ? child[node, key] : 0
}

function refuse(name, cause) {
  if (!((name, cause) in is_reported)) print "  " name " " cause "."
  is_reported[name, cause] = 1
}

function check(value, schema, name,    target) {
  if (member(value, "Ref")) {
    target = text[member(value, "Ref")]
    kind[value] = (target in parameter) ? "scalar" : "null"
    if (target in parameter) text[value] = parameter[target]
  }
  if (kind[value] == "null") return
  target = text[member(schema, "$ref")]
  if (sub(/^#\/definitions\//, "", target)) check(value, member(member(root, "definitions"), target), name)
  else if (!has_type(value, member(schema, "type"))) refuse(name, "is not of the type that " type " needs")
  else if (kind[value] == "{") check_mapping(value, schema, name)
  else if (kind[value] == "[") check_list(value, schema, name)
  else check_scalar(text[value], schema, name)
}

# CloudFormation takes text for a number or a boolean, and the reverse.
function has_type(value, wanted,    i) {
  if (kind[wanted] == "[") {
    for (i = 1; i <= size[wanted]; i++) if (has_type(value, member(wanted, i))) return 1
    return 0
  }
  if (!wanted) return 1
  if (text[wanted] == "object") return kind[value] == "{"
  if (text[wanted] == "array") return kind[value] == "["
  if (kind[value] != "scalar") return 0
  if (text[wanted] == "integer") return text[value] ~ /^[-+]?[0-9]+$/
  if (text[wanted] == "number") return is_number(text[value])
  return text[wanted] != "boolean" || tolower(text[value]) ~ /^(true|false)$/
}

function is_number(word) {
  return word ~ /^[-+]?[0-9]+(\.[0-9]+)?$/
}

function check_mapping(value, schema, name,    i, key, property, required) {
  for (i = 1; i <= size[value]; i++) {
    key = key_at[value, i]
    property = member(member(schema, "properties"), key)
    if (property) check(member(value, key), property, name "." key)
    else if (text[member(schema, "additionalProperties")] == "false" && !member(schema, "patternProperties"))
      refuse(name "." key, "is not a property of " type)
  }
  required = member(schema, "required")
  for (i = 1; i <= size[required]; i++) {
    key = text[member(required, i)]
    if (!member(value, key)) refuse(name, "needs the property " key)
  }
  check_count(value, schema, "minProperties", "maxProperties", name)
}

function check_list(value, schema, name,    i) {
  for (i = 1; i <= size[value]; i++) check(member(value, i), member(schema, "items"), name "[" (i - 1) "]")
  check_count(value, schema, "minItems", "maxItems", name)
}

# An unknown value may be AWS::NoValue, which is not counted.
function check_count(value, schema, least, most, name,    i) {
  for (i = 1; i <= size[value]; i++) if (kind[member(value, key_at[value, i])] == "null") return
  check_limits(size[value], schema, least, most, name)
}

function check_scalar(word, schema, name,    allowed, i, is_allowed, choices) {
  if (word ~ /[^ -~]|\\/) return
  allowed = member(schema, "enum")
  for (i = 1; i <= size[allowed]; i++) {
    if (text[member(allowed, i)] "" == word "") is_allowed = 1
    choices = choices (i > 1 ? ", " : "") text[member(allowed, i)]
  }
  if (allowed && !is_allowed) refuse(name, "must be one of " choices)
  if (is_number(word)) check_limits(word + 0, schema, "minimum", "maximum", name)
  check_limits(length(word), schema, "minLength", "maxLength", name)
}

function check_limits(number, schema, least, most, name) {
  if (member(schema, least) && number < text[member(schema, least)] + 0)
    refuse(name, "is below its " least " of " text[member(schema, least)])
  if (member(schema, most) && number > text[member(schema, most)] + 0)
    refuse(name, "is above its " most " of " text[member(schema, most)])
}
