#include "model/conf/secrets.h"

#include <algorithm>
#include <array>
#include <string>

#include "model/core/text.h"

namespace joinscope {
namespace {

bool names_a_secret(std::string_view text) {
  constexpr auto words = std::to_array<std::string_view>(
      {"secret", "password", "passwd", "passphrase", "pwd=", "token", "credential", "accesskey", "accountkey", "apikey",
       "privatekey", "encryptionkey", "authorization", "connectionstring", "azuresas", "sig=", "signature="});
  std::string joined = lower(text);
  std::erase_if(joined, [](char c) { return c == '.' || c == '_' || c == '-'; });
  return std::ranges::any_of(words, [&](std::string_view word) { return joined.contains(word); });
}

// scheme://user:password@host
bool has_login(std::string_view text) {
  for (std::size_t start = text.find("://"); start != std::string_view::npos; start = text.find("://", start + 1)) {
    const std::string_view rest = text.substr(start + 3);
    const std::string_view authority = rest.substr(0, rest.find_first_of("/ "));
    if (authority.contains('@') && authority.find(':') < authority.rfind('@')) return true;
  }
  return false;
}

}  // namespace

bool is_secret(std::string_view key, std::string_view value) {
  const std::string folded = lower(key);
  const std::string_view last_word = std::string_view(folded).substr(folded.find_last_of("._-") + 1);
  const bool is_login = last_word == "pwd" || last_word == "pass" || key.ends_with("Pass") || key.ends_with("Pwd") ||
                        folded.ends_with("user.info");
  // Environment variables are how most credentials reach executors, under names that give nothing away.
  const bool is_variable = key.contains("Env.");
  const bool has_oracle_login =
      value.contains(":thin:") && value.find('/', value.find(":thin:")) < value.find('@') && value.contains('@');
  return is_login || is_variable || has_oracle_login || folded.ends_with(".key") || folded.ends_with("_key") ||
         names_a_secret(key) || names_a_secret(value) || has_login(value);
}

bool is_redacted_by(std::string_view pattern, std::string_view key) {
  constexpr std::size_t shortest_word = 3;
  constexpr std::size_t longest_pattern = 4096;
  const std::string words = lower(pattern.substr(0, longest_pattern));
  const std::string folded = lower(key);
  for (std::size_t at = 0; at < words.size();) {
    const std::size_t end = std::min(words.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789", at), words.size());
    const std::string word = words.substr(at, end - at);
    if (word.size() >= shortest_word && word != "spark" && folded.contains(word)) return true;
    at = end + 1;
  }
  return false;
}

bool is_secret(const Conf& conf, std::string_view key, std::string_view value) {
  const auto pattern = conf.settings().find(redaction_key);
  return is_secret(key, value) || (pattern != conf.settings().end() && is_redacted_by(pattern->second, key));
}

}  // namespace joinscope
