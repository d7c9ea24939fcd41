#include "model/log/secrets.h"

#include <algorithm>
#include <set>

#include "model/conf/secrets.h"
#include "model/core/text.h"

namespace joinscope {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_alphanumeric(char c) { return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }
bool is_name_character(char c) { return is_alphanumeric(c) || c == '_' || c == '.' || c == '-'; }
bool is_quote(char c) { return c == '\'' || c == '"'; }

// Asked as a value, since a setting that ends in "key" is a secret and a column that does is not.
bool names_secret(std::string_view name) {
  const std::string last_word = lower(name.substr(name.find_last_of("._-") + 1));
  return is_secret("", name) || last_word == "pwd" || last_word == "pass" || last_word == "sig" ||
         last_word == "signature";
}

struct SecretSpan {
  std::size_t begin = 0;
  std::size_t end = 0;
};

std::size_t skip_any(std::string_view text, std::size_t at, std::string_view characters) {
  return std::min(text.find_first_not_of(characters, at), text.size());
}

// A quoted string's inside, or else a run up to what ends a value in URLs, option lists and plans.
SecretSpan value_at(std::string_view text, std::size_t at) {
  if (at >= text.size()) return {};
  if (is_quote(text[at]) || text[at] == '{') {
    const char closing = text[at] == '{' ? '}' : text[at];
    std::size_t end = at + 1;
    while (end < text.size() && text[end] != closing) end += text[end] == '\\' ? 2 : 1;
    return {at + 1, std::min(end, text.size())};
  }
  std::size_t end = std::min(text.find_first_of(" \t\r\n&;'\"", at), text.size());
  while (end > at && std::string_view(",)]}").contains(text[end - 1])) --end;
  return {at, end};
}

// "amount#12" and "cast(id#3L": a column of a plan, which is no secret.
bool holds_column(std::string_view value) {
  const std::size_t hash = value.find('#');
  return hash != npos && hash + 1 < value.size() && value[hash + 1] >= '0' && value[hash + 1] <= '9';
}

// The value given to the name that spans [begin, end), in any of the usual notations.
SecretSpan assigned_value(std::string_view text, std::size_t begin, std::size_t end) {
  if (end >= text.size()) return {};
  const bool is_column = text[end] == '#';
  const bool quoted = is_quote(text[end]);
  if (is_column) end = skip_any(text, end + 1, "0123456789L");
  const std::size_t at = skip_any(text, end + (quoted ? 1 : 0), " \t");
  const std::string_view rest = text.substr(at);
  const auto after = [&](std::size_t length) { return value_at(text, skip_any(text, at + length, " \t")); };
  if (is_column) {
    const SecretSpan value = rest.starts_with("= ") ? after(1) : SecretSpan{};
    return holds_column(text.substr(value.begin, value.end - value.begin)) ? SecretSpan{} : value;
  }
  if (rest.starts_with("->") || rest.starts_with("=>") || rest.starts_with("==")) return after(2);
  if (rest.starts_with('=')) return after(1);
  if (rest.starts_with(": ") || (quoted && rest.starts_with(':'))) return after(1);
  if (rest.starts_with(',') && (quoted || text.substr(0, begin).ends_with("EqualTo("))) return after(1);
  if (at > end && !rest.empty() && (is_quote(rest[0]) || text[begin] == '-')) return after(0);
  return {};
}

// "scheme://user:password@host", and Oracle's "thin:user/password@host".
SecretSpan url_password(std::string_view text, std::size_t name_end) {
  const bool oracle = text.substr(0, name_end).ends_with("thin") && text.substr(name_end).starts_with(':');
  if (!oracle && !text.substr(name_end).starts_with("://")) return {};
  const std::size_t begin = name_end + (oracle ? 1 : 3);
  constexpr std::size_t longest_credentials = 512;
  std::string_view address = text.substr(begin, longest_credentials);
  address = address.substr(0, address.find_first_of(" \t\r\n'\""));
  const std::size_t separator = address.find_first_of(oracle ? "/" : ":/");
  const std::size_t host = address.rfind('@');
  if (host == npos || separator >= host || (!oracle && address[separator] == '/')) return {};
  return {begin + separator + 1, begin + host};
}

class SecretRemover {
 public:
  void clean_settings(std::map<std::string, std::string>& settings) {
    if (const auto pattern = settings.find(std::string(redaction_key)); pattern != settings.end())
      pattern_ = pattern->second;
    for (auto& [key, value] : settings) {
      if (!hides_value(key, value)) continue;
      // A short or plain value, such as "true" or a class name, would blank out innocent text.
      if (is_secret(key) && (!key.contains("Env.") || names_secret(key) || lower(key).ends_with("_key")) &&
          value.size() >= 6 && !value.starts_with("org.") && !value.starts_with("com.") && known_.size() < most_known) {
        known_.insert(value);
      }
      value = redacted_value;
    }
  }

  void clean(std::string& text) const {
    for (const std::string& secret : known_) {
      if (text.contains(secret)) text = replaced(text, secret);
    }
    text = without_secrets(text);
  }

  void clean(LoggedNode& node) const {
    clean(node.name);
    clean(node.text);
    for (auto& [key, value] : node.metadata) clean(value);
    for (LoggedNode& child : node.children) clean(child);
  }

 private:
  static constexpr std::size_t most_known = 256;

  bool hides_value(std::string_view key, std::string_view value) const {
    if (same_name(value, "true") || same_name(value, "false")) return false;
    return is_secret(key, value) || names_secret(key) || is_redacted_by(pattern_, key);
  }

  static std::string replaced(std::string_view text, std::string_view secret) {
    std::string result;
    for (std::size_t at = text.find(secret); at != npos; at = text.find(secret)) {
      result.append(text.substr(0, at)).append(redacted_value);
      text.remove_prefix(at + secret.size());
    }
    return result.append(text);
  }

  std::set<std::string> known_;
  std::string pattern_;
};

}  // namespace

std::string without_secrets(std::string_view text) {
  std::string result;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t begin = at;
    while (at < text.size() && is_name_character(text[at])) ++at;
    if (at == begin) {
      ++at;
      continue;
    }
    if (at < text.size() && text[at] == '>' && text[at - 1] == '-' && at - 1 > begin) --at;
    SecretSpan secret = url_password(text, at);
    if (secret.end == 0 && at - begin >= 3) {
      const std::string_view name = text.substr(begin, at - begin);
      // Finding a value is cheaper than judging a name, and most names have none.
      const bool may_be_assigned = at < text.size() && (text[at] != '#' || text.substr(at, 12).contains('='));
      const bool is_login = name == "Bearer" || (name == "Basic" && text.substr(0, begin).ends_with(": "));
      if (is_login)
        secret = value_at(text, at + 1);
      else if (may_be_assigned && names_secret(name))
        secret = assigned_value(text, begin, at);
    }
    const std::string_view value = text.substr(secret.begin, secret.end - secret.begin);
    if (value.empty() || value == "Bearer" || value == "Basic") continue;
    result.append(text.substr(copied, secret.begin - copied)).append(redacted_value);
    at = copied = secret.end;
  }
  return result.append(text.substr(copied));
}

void remove_secrets(ApplicationLog& log) {
  SecretRemover remover;
  remover.clean_settings(log.conf);
  for (LoggedQuery& query : log.queries) remover.clean_settings(query.conf);

  for (auto& [key, value] : log.conf) remover.clean(value);
  remover.clean(log.name);
  for (LoggedExecutor& executor : log.executors) remover.clean(executor.removal_reason);
  for (LoggedJob& job : log.jobs) {
    remover.clean(job.description);
    remover.clean(job.failure);
  }
  for (LoggedStage& stage : log.stages) {
    remover.clean(stage.name);
    remover.clean(stage.failure);
    remover.clean(stage.task_failure);
    for (std::string& scope : stage.scopes) remover.clean(scope);
  }
  for (LoggedQuery& query : log.queries) {
    for (auto& [key, value] : query.conf) remover.clean(value);
    remover.clean(query.description);
    remover.clean(query.error);
    remover.clean(query.plan_description);
    remover.clean(query.initial_plan);
    if (query.adapted_plan) remover.clean(*query.adapted_plan);
  }
}

}  // namespace joinscope
