// The records are written as assembly, since IR cannot ask for a section that is never loaded.
#include "describe/constructs.h"
#include "describe/marks.h"
#include "passes.h"

namespace archer {
namespace {

// A numbered label may be defined many times, as it is when a loop is unrolled.
constexpr StringRef StartLabel = "7741";

bool hasElfAssembler(const Module &module) {
  Triple target(module.getTargetTriple());
  return target.isOSBinFormatELF() && !target.isNVPTX() && !target.isAMDGPU() && !target.isSPIR() &&
         !target.isSPIRV();
}

std::string pathOfFile(const DIFile &file) {
  SmallString<128> path;
  if (!sys::path::is_absolute(file.getFilename()))
    path = file.getDirectory();
  sys::path::append(path, file.getFilename());
  return path.str().str();
}

// -ffile-prefix-map changes the paths in the debug information, but not the module's own.
std::string unmapped(const Module &module, std::string path) {
  if (sys::fs::exists(path) || module.debug_compile_units().empty())
    return path;
  std::string mainFile = pathOfFile(*module.debug_compile_units_begin()->getFile());
  StringRef recorded = mainFile, actual = module.getSourceFileName(), rest = path;
  while (!actual.empty() && recorded.consume_back(actual.take_back()))
    actual = actual.drop_back();
  return rest.consume_front(recorded) ? (actual + rest).str() : path;
}

std::string headerOf(fact_kind kind, size_t recordSize, StringRef text) {
  uint32_t size = sizeof(fact_header) + recordSize + text.size() + 1;
  return toStringRef(bytesOf(fact_header{size, FACTS_VERSION, uint8_t(kind)})).str();
}

std::string asAssembly(StringRef bytes) {
  std::string text = ".ascii \"";
  for (unsigned char byte : bytes)
    if (isAlnum(char(byte)) || byte == '.' || byte == '_')
      text += char(byte);
    else
      text += {'\\', char('0' + byte / 64), char('0' + byte / 8 % 8), char('0' + byte % 8)};
  return text + "\"\n";
}

class TableWriter {
public:
  TableWriter(Module &module, const Constructs &constructs)
      : module(module), constructs(constructs) {
    for (const Construct &construct : constructs.all())
      if (isInnermostOfItsLine(construct))
        addConstruct(construct);
    for (Function &function : module)
      if (function.getSubprogram() && digestOf(function.getSubprogram()->getFile()))
        addAccesses(function);
  }
  std::set<std::string> records;

private:
  // 0 where readSource gives nothing.
  uint64_t digestOf(const DIFile *file) {
    auto [entry, isNew] = digests.try_emplace(file, 0);
    if (auto contents = isNew && file ? readSource(module, *file) : nullptr) {
      entry->second = 0xcbf29ce484222325;
      for (unsigned char byte : contents->getBuffer())
        entry->second = (entry->second ^ byte) * 0x100000001b3;
    }
    return entry->second;
  }

  template <typename Record> void add(fact_kind kind, const Record &record, StringRef text) {
    if (record.place.source)
      records.insert(headerOf(kind, sizeof record, text) + toStringRef(bytesOf(record)).str() +
                     text.str() + '\0');
  }

  bool isInnermostOfItsLine(const Construct &outer) const {
    return none_of(constructs.all(), [&](const Construct &inner) {
      return &inner != &outer && inner.line == outer.line &&
             (inner.start ? outer.contains(inner.start)
                          : inner.entry != outer.entry && outer.blocks.contains(inner.entry));
    });
  }

  void addConstruct(const Construct &construct) {
    fact_place place = {digestOf(construct.file), construct.line};
    for (const ConstructVariable &variable : construct.variables) {
      const DIVariable &debug = *variable.declaration.debug;
      bool isDeclaredInside = debug.getFile() == construct.file &&
                              debug.getLine() > construct.line &&
                              debug.getLine() <= construct.lastLine;
      if (!variable.isCopy && !isDeclaredInside)
        add(FACT_VARIABLE,
            variable_record{place, uint16_t(variable.flags), uint8_t(variable.accumulates)},
            debug.getName());
    }
  }

  void addAccesses(Function &function) {
    SmallPtrSet<const Value *, 32> registers;
    for (Instruction &instruction : instructions(function)) {
      if (auto *slot = dyn_cast<AllocaInst>(&instruction); slot && isAllocaPromotable(slot))
        registers.insert(slot);
      const Value *pointer = getLoadStorePointerOperand(&instruction);
      const DILocation *at = instruction.getDebugLoc();
      if (!pointer || !at || !at->getLine() || registers.contains(pointer))
        continue;
      fact_place place = {digestOf(at->getFile()), at->getLine()};
      add(FACT_ACCESS, access_record{place, uint16_t(at->getColumn()), isa<StoreInst>(instruction)},
          constructs.rootName(pointer));
    }
  }

  const Module &module;
  const Constructs &constructs;
  DenseMap<const DIFile *, uint64_t> digests;
};

void emitAssembly(IRBuilder<> &builder, const Twine &text) {
  FunctionType *type = FunctionType::get(builder.getVoidTy(), false);
  builder.CreateCall(InlineAsm::get(type, text.str(), "", /*hasSideEffects=*/true))
      ->setDoesNotThrow();
}

// The record is tied to the code that it describes, so the linker drops both together.
void emitSite(IRBuilder<> &builder, site_kind kind, const Twine &start, const DILocation *place) {
  std::string path = place && place->getFile() ? pathOfFile(*place->getFile()) : "", text;
  // Without an instruction first, the assembler would give the next line number to the record.
  raw_string_ostream(text) << "nop\n.Larcher${:uid}:\n"
                           << ".pushsection " FACTS_SECTION ",\"o?\",%progbits,.Larcher${:uid}\n"
                           << asAssembly(headerOf(FACT_SITE, sizeof(site_record), path)) << ".quad "
                           << start << ", .Larcher${:uid}\n"
                           << ".long " << kind << ", " << (place ? place->getLine() : 0) << ", "
                           << (place ? place->getColumn() : 0) << "\n"
                           << asAssembly(path + '\0') << ".popsection";
  emitAssembly(builder, text);
}

} // namespace

std::unique_ptr<MemoryBuffer> readSource(const Module &module, const DIFile &file) {
  std::string path = unmapped(module, pathOfFile(file));
  bool isSystems =
      StringRef(path).contains("/include/c++/") || StringRef(path).starts_with("/usr/include/");
  if (isSystems || !sys::fs::is_regular_file(path))
    return nullptr;
  auto contents = MemoryBuffer::getFile(path);
  return contents ? std::move(*contents) : nullptr;
}

void writeFacts(Module &module, const Constructs &constructs) {
  std::string text;
  if (hasElfAssembler(module))
    for (const std::string &record : TableWriter(module, constructs).records)
      text += asAssembly(record);
  // Some linkers refuse a section of which only a part is tied to code. So these records, which
  // hold whatever is inlined or dropped, are tied to a byte that the linker must retain.
  if (!text.empty())
    module.appendModuleInlineAsm(".pushsection .text.archer,\"axR\",%progbits\nnop\n.popsection\n"
                                 ".pushsection " FACTS_SECTION ",\"o\",%progbits,.text.archer\n" +
                                 text + ".popsection");
}

void recordSites(Function &function) {
  if (!hasElfAssembler(*function.getParent()))
    return;
  for (Instruction &instruction : instructions(function)) {
    StringRef name = calleeName(&instruction);
    bool isParallel = name.starts_with("__kmpc_fork_call") || name == "__kmpc_serialized_parallel";
    if (!(isParallel || name == "__kmpc_fork_teams") || instruction.isTerminator())
      continue;
    IRBuilder<> builder(&instruction);
    emitAssembly(builder, StartLabel + ":");
    builder.SetInsertPoint(instruction.getParent(), std::next(instruction.getIterator()));
    builder.SetCurrentDebugLocation(instruction.getDebugLoc());
    emitSite(builder, isParallel ? SITE_PARALLEL : SITE_TEAMS, StartLabel + "b",
             instruction.getDebugLoc());
  }
  BasicBlock &entry = function.getEntryBlock();
  IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  emitSite(builder, SITE_FUNCTION, ".Larcher${:uid}", nullptr);
}

} // namespace archer
