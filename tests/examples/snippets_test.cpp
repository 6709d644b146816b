// The code in README.md and docs/*.md is that of files that the build compiles.
//
// The line `<!-- from PATH -->` before a fenced block names its file. Each paragraph of the block
// is then a run of that file's lines, in the file's order, with nothing changed but the
// indentation.
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <span>
#include <sstream>

namespace ferry::test {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;
using LineSpan = std::span<const std::string>;
/// The lines of the file at that path, or nothing if the build does not compile it.
using Sources = std::function<std::optional<Lines>(const std::string&)>;

Lines lines_of(std::istream&& text) {
  Lines lines;
  for (std::string line; std::getline(text, line);) {
    if (line.ends_with('\r')) line.pop_back();
    lines.push_back(line);
  }
  return lines;
}

std::size_t indent_of(const std::string& line) {
  return std::min(line.find_first_not_of(' '), line.size());
}

/// What follows the first place where `paragraph` is, at any one depth.
std::optional<LineSpan> after(LineSpan paragraph, LineSpan source) {
  for (; source.size() >= paragraph.size(); source = source.subspan(1)) {
    const std::size_t depth = indent_of(source[0]);
    const std::size_t shown = indent_of(paragraph[0]);
    const auto same = [&](const std::string& line, const std::string& original) {
      return std::string(depth, ' ') + line == std::string(shown, ' ') + original;
    };
    if (std::equal(paragraph.begin(), paragraph.end(), source.begin(), same)) {
      return source.subspan(paragraph.size());
    }
  }
  return std::nullopt;
}

/// Empty if the block is right.
std::string fault_of(LineSpan block, const std::string& path, const Sources& sources) {
  const std::optional<Lines> source = sources(path);
  if (!source) return "the build does not compile " + path;
  std::optional<LineSpan> rest = LineSpan(*source);
  while (!block.empty()) {
    const LineSpan paragraph(block.begin(), std::ranges::find(block, ""));
    if (!paragraph.empty()) rest = after(paragraph, *rest);
    if (!rest) return path + " lacks the paragraph that starts: " + paragraph[0];
    block = block.subspan(std::min(paragraph.size() + 1, block.size()));
  }
  return "";
}

/// Each starts with its line's number.
Lines faults_of(const Lines& page, const Sources& sources) {
  const auto trimmed = [](const std::string& line) { return line.substr(indent_of(line)); };
  const auto is_fence = [&](const std::string& line) { return trimmed(line).starts_with("```"); };
  const Lines cpp_fences{"```cpp", "```c++", "```cxx", "```cc", "```hpp", "```c", "```C++"};
  constexpr std::string_view open = "<!-- from ";
  constexpr std::string_view close = " -->";

  Lines faults;
  for (auto line = page.begin(); line != page.end(); ++line) {
    const std::string where = std::to_string(line - page.begin() + 1) + ": ";
    std::string path = trimmed(*line);
    const bool marked = path.starts_with(open) && path.ends_with(close);
    if (marked && (line + 1 == page.end() || !is_fence(line[1]))) {
      faults.push_back(where + "no block follows the mark");
    } else if (marked) {
      ++line;
    }
    if (!is_fence(*line)) continue;

    const auto end = std::find_if(line + 1, page.end(), is_fence);
    std::string fault;
    if (marked) {
      path = path.substr(open.size(), path.size() - open.size() - close.size());
      fault = fault_of({line + 1, end}, path, sources);
    } else if (std::ranges::count(cpp_fences, trimmed(*line)) != 0) {
      fault = "a C++ block needs <!-- from PATH --> above it";
    }
    if (end == page.end()) fault = "the block does not end";
    if (!fault.empty()) faults.push_back(where + fault);
    if (end == page.end()) break;
    line = end;
  }
  return faults;
}

TEST(Snippets, OfTheManualAreInCompiledFiles) {
  const fs::path root = FERRY_ROOT;
  const Lines compiled = lines_of(std::ifstream(FERRY_COMPILED_FILES));
  Lines left_out;
  int checked = 0;
  const Sources sources = [&](const std::string& path) -> std::optional<Lines> {
    ++checked;
    if (std::ranges::count(compiled, (root / path).string()) == 0) {
      if (FERRY_BUILDS_EVERYTHING || !exists(root / path)) return std::nullopt;
      left_out.push_back(path);
    }
    return lines_of(std::ifstream(root / path));
  };
  std::vector<fs::path> pages{root / "README.md"};
  for (const auto& entry : fs::directory_iterator(root / "docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  for (const fs::path& page : pages) {
    for (const std::string& fault : faults_of(lines_of(std::ifstream(page)), sources)) {
      ADD_FAILURE() << page.string() << ':' << fault;
    }
  }
  EXPECT_GT(checked, 20);
  if (!left_out.empty()) GTEST_SKIP() << "this build lacks " << testing::PrintToString(left_out);
}

TEST(Snippets, ThatDriftOrHaveNoSourceAreFound) {
  const auto faults = [](const std::string& page) {
    return faults_of(lines_of(std::istringstream(page)), [](const std::string& path) {
      const Lines source{"void f() {", "  if (a)", "    b();", "  c();  // why", "  d();", "}"};
      return path == "f.cpp" ? std::optional(source) : std::nullopt;
    });
  };
  const auto block = [](const std::string& code) {
    return "<!-- from f.cpp -->\n```cpp\n" + code + "\n```\n";
  };
  const auto one = [](const char* text) { return testing::ElementsAre(testing::HasSubstr(text)); };
  EXPECT_THAT(faults(block("if (a)\n  b();\n\nd();") + "```sh\nls\n```"), testing::IsEmpty());
  for (const char* code : {"if (a)\nb();", "c();", "b();\nd();", "d();\n\nb();", "e();"}) {
    EXPECT_THAT(faults(block(code)), one("1: f.cpp lacks")) << code;
  }
  EXPECT_THAT(faults("text\n  ```cpp\n  d();\n  ```"), one("2: a C++ block needs"));
  EXPECT_THAT(faults("<!-- from g.glsl -->\n```glsl\nd();\n```"), one("does not compile g.glsl"));
  EXPECT_THAT(faults("<!-- from f.cpp -->\n\n```glsl\n```"), one("no block follows"));
  EXPECT_THAT(faults("```glsl\nd();"), one("does not end"));
}

}  // namespace
}  // namespace ferry::test
