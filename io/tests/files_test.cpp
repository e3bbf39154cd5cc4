#include "io/files.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <functional>
#include <set>

#include "io/case_file.hpp"
#include "io/decode.hpp"
#include "io/text/text.hpp"
#include "scene/case.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

namespace fs = std::filesystem;

// Runs `action` under a resource limit and exits with 2 if it is refused. For the child of EXPECT_EXIT.
[[noreturn]] void run_capped(int resource, rlim_t cap, const std::function<void()>& action) {
  std::signal(SIGXFSZ, SIG_IGN);
  const rlimit limit{cap, cap};
  if (setrlimit(resource, &limit) != 0) _exit(3);
  try {
    action();
  } catch (const InputError& error) {
    std::fputs(error.what(), stderr);
    _exit(2);
  }
  _exit(0);
}

class Files : public testing::Test {
 protected:
  void SetUp() override { fs::create_directories(folder); }
  void TearDown() override { fs::remove_all(folder); }

  fs::path folder = fs::temp_directory_path() / ("slipcheck files ü " + std::to_string(getpid()));
  fs::path file = folder / "a b.toml";
};

TEST_F(Files, WriteMakesFoldersAndKeepsLinksAndPermissions) {
  const fs::path target = folder / "new" / "target";
  write_file_atomically(target, "first");
  fs::permissions(target, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(target, file);
  write_file_atomically(file, "second");
  EXPECT_EQ(read_file(target), "second");
  EXPECT_TRUE(fs::is_symlink(file));
  EXPECT_EQ(fs::status(target).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Files, AFailedWriteKeepsEveryOldFileAndLeavesNoDraft) {
  write_file_atomically(file, "old");
  const auto write = [&] {
    write_files_atomically({{file, "new"}, {folder / "big", std::string(8192, 'x')}});
  };
  EXPECT_EXIT(run_capped(RLIMIT_FSIZE, 4096, write), testing::ExitedWithCode(2),
              "big: cannot write the file: File too large");
  EXPECT_EQ(read_file(file), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(Files, ReadRefusesWhatIsMissingAFolderOrTooLarge) {
  EXPECT_THROW(read_file(file), InputError);
  EXPECT_THROW(read_file(folder), InputError);
  write_file_atomically(file, "12345");
  EXPECT_EQ(read_file(file, 5), "12345");
  EXPECT_THROW(read_file(file, 4), InputError);
}

TEST(Text, DecodesUtf32AndRefusesBrokenEncodings) {
  using namespace std::string_view_literals;
  EXPECT_EQ(decode_text("\xFF\xFE\0\0a\0\0\0\xB1\xF3\x01\0"sv, "f"), "a🎱");
  EXPECT_EQ(decode_text("\0\0\0a\0\0\0\r\0\0\0\n\0\x01\xF3\xB1"sv, "f"), "a\n🎱");
  // An odd length, a lone surrogate, an overlong form, a surrogate in UTF-8, a cut character, a zero.
  for (const std::string_view bytes :
       {"\xFF\xFEz\0z"sv, "\xFF\xFE\0\xD8z\0"sv, "\xC0\xAF"sv, "\xED\xA0\x80"sv, "ab\xE2\x82"sv, "ab\0"sv}) {
    EXPECT_THROW(decode_text(bytes, "f"), InputError);
  }
}

TEST(Text, ReadsUtf16InItsOwnByteOrderWhateverItsFirstLineHolds) {
  for (const auto& [letter, utf8] : {std::pair(u'─', "─"), std::pair(u'一', "一"), std::pair(u'é', "é")}) {
    std::string expected = "# ";
    for (int i = 0; i < 40; ++i) expected += utf8;
    for (const std::u16string start : {u"\uFEFF# ", u"# "}) {
      std::string little, big;
      for (const char16_t unit : start + std::u16string(40, letter)) {
        little += {static_cast<char>(unit & 0xFF), static_cast<char>(unit >> 8)};
        big += {static_cast<char>(unit >> 8), static_cast<char>(unit & 0xFF)};
      }
      EXPECT_EQ(decode_text(little, "f"), expected);
      EXPECT_EQ(decode_text(big, "f"), expected);
    }
  }
}

TEST(Text, NeverTakesUtf8ForACodePage) {
  std::string prose;
  for (int i = 0; i < 30; ++i) prose += "# This is the test of the sliding and the rolling of the ball.\n";
  for (const std::string text : {"", "a", "é", "{}", "\uFFFD", "format = 1\n"}) {
    for (const std::string& file : {text, text + prose, prose + text})
      EXPECT_EQ(decode_text(file, "f"), file);
  }
}

TEST(Text, AsksForUtf8InPlaceOfWindows1252) {
  const auto refusal = [](const std::string& bytes) -> std::string {
    try {
      return "accepted as " + decode_text(bytes, "f");
    } catch (const InputError& error) {
      return error.what();
    }
  };
  EXPECT_EQ(refusal("# f\xFCr uns\n"),
            "f:1: this is not UTF-8, UTF-16 or UTF-32 text; save the file as UTF-8");
  EXPECT_EQ(refusal("\n# Caf\xE9\n"), "f:2: this line is not UTF-8 text; save the file as UTF-8");
  EXPECT_EQ(refusal(std::string(100, '\r') + "# f\xFCr uns\n"),
            "f:101: this line is not UTF-8 text; save the file as UTF-8");
}

TEST(Text, MakesAnyBytesPrintable) {
  EXPECT_EQ(valid_utf8("é\xFFz"), "é\uFFFDz");
  EXPECT_EQ(printable("a\x1B\né"), "a\\u001B\\u000Aé");
  EXPECT_EQ(printable("ééé", 2), "éé...");
}

TEST(Text, GivesEachTextASafeFileNameOfItsOwn) {
  EXPECT_EQ(safe_file_name("rolling-end_state.2"), "rolling-end_state.2");
  const std::string long_text(5000, 'a');
  const std::vector<std::string> texts{"",    ".",   "..", "../up", "-rf", "a/b",     "a_b",
                                       "a:b", "a\n", "ä",  "ö",     "a.",  long_text, long_text + "b"};
  std::set<std::string> names;
  for (const std::string& text : texts) {
    const std::string name = safe_file_name(text);
    EXPECT_EQ(name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-."), std::string::npos) << name;
    EXPECT_TRUE(name.size() < 120 && name.at(0) != '.' && name.at(0) != '-') << name;
    names.insert(name);
  }
  EXPECT_EQ(names.size(), texts.size());
}

std::string repeated(const std::string& text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) result += text;
  return result;
}

std::string case_of_balls(int count, const std::string& duration) {
  std::string text = "format = 1\n[world]\ndt = 0.001\nduration = " + duration + "\n";
  for (int i = 0; i < count; ++i) {
    text += "[[body]]\nname = 'b" + std::to_string(i) + "'\nshape = 'sphere'\nradius = 0.5\nmass = 1\n";
  }
  return text;
}

// Sanitizers reserve more address space than any cap allows.
class SlowLimits : public Files {
 protected:
  void expect_under_memory_cap(int status, const char* message) {
    const auto load = [&] { require_trajectory_fits(read_case(file).scene); };
    EXPECT_EXIT(run_capped(RLIMIT_AS, 400 * limits::mebibyte, load), testing::ExitedWithCode(status),
                message);
  }

  void expect_refused(const std::string& text, const char* message) {
    write_file_atomically(file, text);
    expect_under_memory_cap(2, message);
  }
};

TEST_F(SlowLimits, FileSize) {
  write_file_atomically(file, "");
  fs::resize_file(file, 1024 * limits::mebibyte);
  expect_under_memory_cap(2, "too large; the limit is 64 MiB");
}

TEST_F(SlowLimits, Nesting) {
  for (const std::string& text : {"a = " + repeated("[", 100'000), "a = " + repeated("{a = ", 100'000),
                                  repeated("a.", 100'000) + "a = 1", "[" + repeated("'a'.", 100'000) + "a]",
                                  "a = '''x'''' \nb = \"\\\\\"\n" + repeated("a.", 100'000) + "a = 1"}) {
    expect_refused(text, "toml:[13]: .*the limit on nesting is 32");
  }
}

TEST_F(SlowLimits, ValuesAndTableNames) {
  expect_refused("a = [" + repeated("1,", 5'000'000) + "]", "the limit is 4000000 values");
  std::string tables;
  for (int i = 0; i < 20'000; ++i) tables += "[[t" + std::to_string(i) + "]]\n";
  expect_refused(tables, "too many table names");
}

TEST_F(SlowLimits, BodiesStepsAndTrajectory) {
  expect_refused(case_of_balls(limits::bodies + 1, "0.001"), "100001 bodies are too many");
  expect_refused(case_of_balls(1, "1e300"), "limit of 100000000");
  expect_refused(case_of_balls(1000, "1000"), "the limit is 2048 MiB");
}

TEST_F(SlowLimits, LeaveRoomForWhatUsersBring) {
  for (const std::string& text : {case_of_balls(50'000, "0.3"), case_of_balls(2, "5000")}) {
    write_file_atomically(file, text);
    expect_under_memory_cap(0, "");
  }
}

TEST(Limits, CountOnlyTheSampledFrames) {
  EXPECT_EQ(frame_count(10, 1), 11U);
  EXPECT_EQ(frame_count(10, 4), 4U);  // 0, 4, 8 and 10
  const Scene scene = parse_case(case_of_balls(1000, "1000"), "f").scene;
  EXPECT_THROW(require_trajectory_fits(scene), InputError);
  EXPECT_NO_THROW(require_trajectory_fits(scene, 1000));
  EXPECT_EQ(longest_reply(scene, {}), limits::reply_bytes);
  EXPECT_LT(longest_reply(scene, {.every = 1'000'000}), 20 * limits::mebibyte);
}

}  // namespace
}  // namespace slipcheck
