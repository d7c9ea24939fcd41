#include "gui/language/phrasebook.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>
#include <ranges>
#include <span>
#include <utility>

#include "model/base/text.h"

namespace joinscope::gui {

// The English that a reading of a text leaves untranslated.
struct Leftovers {
  int words = 0;
  bool is_prose = false;
};

namespace {

// With fewer letters, as in "{} of {}", a template could match anybody's text by chance.
constexpr std::size_t telling_letters = 14;

bool is_letter(char c) { return c > 0 && std::isalpha(c) != 0; }

// Two words in a row are prose. A list of names is not, nor is "orders JOIN city on cast(id as int)".
Leftovers leftovers_of(std::string_view text) {
  Leftovers left;
  bool follows_word = false;
  for (const auto part : std::views::split(text, ' ')) {
    std::string_view token(part);
    if (token.starts_with('(')) token.remove_prefix(1);
    const std::string_view word = token.substr(0, token.find_last_not_of(".,;:)") + 1);
    const bool is_word = word.size() > 1 && word.back() >= 'a' && word != "on" && word != "as" &&
                         std::ranges::all_of(word, [](char c) { return is_letter(c) || c == '-' || c == '\''; });
    left.words += is_word ? 1 : 0;
    left.is_prose = left.is_prose || (follows_word && is_word && word.front() >= 'a');
    follows_word = is_word && word == token;
  }
  return left;
}

// A value of the user's may be any words at all, as in "status = out of stock".
bool holds_users_value(std::string_view text) {
  return text.contains(" = ") || text.contains('"') || text.contains(" '") || text.contains("('") ||
         text.starts_with('\'');
}

bool is_count(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789.,eBM{}") == std::string_view::npos;
}

// A sentence may start with a capital that its template lacks.
bool opens_with(std::string_view text, std::string_view piece) {
  return piece.empty() ||
         (same_name(text.substr(0, 1), piece.substr(0, 1)) && text.substr(1).starts_with(piece.substr(1)));
}

std::string filled(std::string_view translation, std::span<const std::string> values) {
  std::string text;
  for (std::size_t at = 0; at < translation.size(); ++at) {
    std::string_view rest;
    const auto index =
        translation[at] == '{' ? leading_number<std::size_t>(translation.substr(at + 1), &rest) : std::nullopt;
    if (index && *index < values.size() && rest.starts_with('}')) {
      text += values[*index];
      at = translation.size() - rest.size();
    } else {
      text += translation[at];
    }
  }
  return text;
}

// A template's fields get numbers, so that a translation can move them.
std::pair<std::string, std::size_t> numbered(std::string_view pattern) {
  std::string text;
  std::size_t fields = 0;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    text += pattern[at];
    if (pattern.substr(at).starts_with("{}")) text += std::to_string(fields++);
  }
  return {text, fields};
}

// Fields that have not moved need no numbers. So a "{}" in the user's own text comes back as it was.
std::string unnumbered(const std::string& text, std::size_t fields) {
  std::string plain = text;
  for (std::size_t field = 0, at = 0; field < fields; ++field) {
    const std::string name = fmt::format("{{{}}}", field);
    at = plain.find(name, at);
    if (at == std::string::npos) return text;
    plain.replace(at, name.size(), "{}");
  }
  return plain;
}

}  // namespace

// Searches for the reading of one text that leaves the fewest English words.
class Phrasebook::Reader {
 public:
  struct Reading {
    std::string text;
    Leftovers left;
  };
  using Phrases = std::vector<const Phrase*>;

  const Reading& read(std::string_view text, const Phrases& phrases, bool is_whole = false) {
    const auto [entry, is_new] = readings_.try_emplace(text);
    Reading& best = entry->second;
    if (!is_new) return best;
    best = {std::string(text), leftovers_of(text)};
    if (std::ranges::none_of(text, is_letter)) return best;
    Phrases present;
    for (const Phrase* phrase : phrases) {
      if (may_be_in(*phrase, text)) present.push_back(phrase);
    }
    std::vector<std::string_view> values;
    for (const Phrase* phrase : present) {
      const std::string& first = phrase->pieces.front();
      if (!opens_with(text, first)) continue;
      if (phrase->may_match_by_chance && holds_users_value(text)) continue;
      if (phrase->pieces.size() > 1) {
        if (text.ends_with(phrase->pieces.back())) cut(*phrase, text.substr(first.size()), values, present, best);
      } else if (text.size() == first.size() && (is_whole || !phrase->stands_alone)) {
        best = {phrase->translation, {}};
      }
      if (best.left.words == 0 && best.text != text) break;
    }
    return best;
  }

 private:
  static bool may_be_in(const Phrase& phrase, std::string_view text) {
    return std::ranges::all_of(phrase.pieces, [&](std::string_view piece) {
      return piece.empty() || (piece.size() <= text.size() && text.contains(piece.substr(1)));
    });
  }

  // Tries each way to find the phrase's remaining pieces in `rest`.
  void cut(const Phrase& phrase, std::string_view rest, std::vector<std::string_view>& values, const Phrases& present,
           Reading& best) {
    const std::string& piece = phrase.pieces[values.size() + 1];
    const bool is_last = values.size() + 2 == phrase.pieces.size();
    if (rest.size() < piece.size()) return;
    for (std::size_t at = is_last ? rest.size() - piece.size() : rest.find(piece);
         at != std::string_view::npos && steps_-- > 0;
         at = is_last ? std::string_view::npos : rest.find(piece, at + 1)) {
      values.push_back(rest.substr(0, at));
      is_last ? weigh(phrase, values, present, best)
              : cut(phrase, rest.substr(at + piece.size()), values, present, best);
      values.pop_back();
    }
  }

  void weigh(const Phrase& phrase, std::vector<std::string_view> values, const Phrases& present, Reading& best) {
    if (phrase.counts && !is_count(values.front())) return;
    // The break between two sentences leaves the first its full stop.
    const bool parts_sentences = phrase.pieces[1] == ". " && phrase.letters == 0;
    if (parts_sentences) values[0] = {values[0].data(), values[0].size() + 1};
    Leftovers left;
    std::vector<std::string> texts;
    for (const std::string_view value : values) {
      const Reading& part = read(value, present);
      left = {left.words + part.left.words, left.is_prose || part.left.is_prose};
      if (left.words > best.left.words) return;
      texts.push_back(part.text);
    }
    if (phrase.letters >= telling_letters) left.is_prose = false;
    if (left.is_prose && !parts_sentences) return;
    if (left.words < best.left.words || (best.left.is_prose && !left.is_prose))
      best = {filled(phrase.translation, texts), left};
  }

  std::map<std::string_view, Reading> readings_;
  int steps_ = 20'000;  // a long list of columns has very many readings, all alike
};

Phrasebook::Phrasebook(const std::vector<Entry>& entries) {
  const auto add = [&](std::string_view english, const Entry& entry) {
    Phrase phrase{.translation = entry.translation,
                  .letters = static_cast<std::size_t>(std::ranges::count_if(english, is_letter)),
                  .counts = entry.english.ends_with("(s)"),
                  .stands_alone = !entry.is_term && !english.contains(' ')};
    for (const auto piece : std::views::split(english, std::string_view("{}")))
      phrase.pieces.emplace_back(std::string_view(piece));
    const auto has_letters = [](std::string_view piece) { return std::ranges::any_of(piece, is_letter); };
    phrase.may_match_by_chance =
        phrase.letters < telling_letters && std::ranges::any_of(phrase.pieces | std::views::drop(1), has_letters);
    phrases_.push_back(std::move(phrase));
  };
  for (const Entry& entry : entries) {
    if (entry.english.empty()) continue;
    if (!entry.english.ends_with("(s)")) {
      add(entry.english, entry);
      continue;
    }
    const std::string one = entry.english.substr(0, entry.english.size() - 3);
    add(one, entry);
    add(one + "s", entry);
  }
  std::ranges::stable_sort(phrases_, std::greater{}, &Phrase::letters);
  // What joins phrases comes first, so that a phrase takes in no more than it must.
  const std::array<Entry, 11> joints{{{"{}. {}", "{0} {1}"},
                                      {"{}\n{}", "{0}\n{1}"},
                                      {"{} · {}", "{0} · {1}"},
                                      {"{}; {}", "{0}; {1}"},
                                      {"{}: {}", "{0}: {1}"},
                                      {"{}, {}", "{0}, {1}"},
                                      {"{} ({})", "{0} ({1})"},
                                      {"{}.", "{0}."},
                                      {"{}, ", "{0}, "},
                                      {" {}", " {0}"},
                                      {"{} ", "{0} "}}};
  for (const Entry& joint : joints) add(joint.english, joint);
  std::ranges::rotate(phrases_, phrases_.end() - joints.size());
}

std::string Phrasebook::translated(std::string_view english) const {
  constexpr std::size_t longest = 4000;
  constexpr std::size_t most_known = 20'000;
  if (english.size() > longest) {
    // So long a text is a sentence that ends in a list of names.
    const std::size_t list = english.find(": ");
    if (list > longest / 2 || !english.ends_with('.')) return std::string(english);
    const std::string head = translated(std::string(english.substr(0, list)) + ": {}.");
    const std::array names{std::string(english.substr(list + 2, english.size() - list - 3))};
    return filled(numbered(head).first, names);
  }
  const std::scoped_lock lock(mutex_);
  if (const auto found = known_.find(english); found != known_.end()) return found->second;
  if (known_.size() >= most_known) known_.clear();
  Reader::Phrases all;
  for (const Phrase& phrase : phrases_) all.push_back(&phrase);
  const auto [text, fields] = numbered(english);
  return known_[std::string(english)] = unnumbered(Reader().read(text, all, true).text, fields);
}

}  // namespace joinscope::gui
