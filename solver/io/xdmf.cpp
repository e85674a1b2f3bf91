#include "solver/io/xdmf.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <ostream>
#include <set>

namespace vlasta::inline io {
namespace {

constexpr std::size_t mesh_axes = 3;

std::string escaped(const std::string& text) {
  static const std::map<char, const char*> entities{
      {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}};
  std::string result;
  for (const char letter : text) {
    const auto entity = entities.find(letter);
    result += entity == entities.end() ? std::string(1, letter) : entity->second;
  }
  return result;
}

/// XDMF has no way to quote the colon that parts a file from a dataset.
bool can_be_indexed(const ArrayOutline& array) {
  return !array.axes.empty() && array.axes.size() <= mesh_axes &&
         array.path.find(':') == std::string::npos;
}

std::string group_of(const ArrayOutline& array) {
  return array.path.substr(0, array.path.rfind('/') + 1);
}

std::string mesh_name(const ArrayOutline& array) {
  return fmt::format("{}{}", group_of(array),
                     fmt::join(array.axes.rbegin(), array.axes.rend(), "_"));
}

std::string data_item(const std::string& dimensions, const Frame& frame, const std::string& path,
                      std::size_t value_bytes = sizeof(double)) {
  return fmt::format(
      R"(<DataItem Dimensions="{}" NumberType="Float" Precision="{}" Format="HDF">{}</DataItem>)",
      dimensions, value_bytes, escaped(frame.file + ":/" + path));
}

void write_geometry(std::ostream& out, const Frame& frame, const ArrayOutline& array) {
  out << "<Geometry GeometryType=\"VXVYVZ\">\n";
  for (std::size_t axis = array.axes.size(); axis-- > 0;) {
    out << data_item(std::to_string(array.extents[axis]), frame, group_of(array) + array.axes[axis])
        << '\n';
  }
  for (std::size_t axis = array.axes.size(); axis < mesh_axes; ++axis) {
    out << R"(<DataItem Dimensions="1" NumberType="Float" Precision="8" Format="XML">0</DataItem>)"
        << '\n';
  }
  out << "</Geometry>\n";
}

/// A mapped disc's array, with its first row once more after the last, so that the disc closes.
std::string closed_item(const hdf5::Extents& extents, const Frame& frame, const std::string& path) {
  const std::string whole = data_item(fmt::format("{} {}", extents[0], extents[1]), frame, path);
  return fmt::format(
      R"xml(<DataItem ItemType="Function" Function="JOIN($0 ; $1)" Dimensions="{0} {1}">{2})xml"
      R"(<DataItem ItemType="HyperSlab" Dimensions="1 {1}"><DataItem Dimensions="3 2" Format="XML">0 0 1 1 1 {1}</DataItem>)"
      "{2}</DataItem></DataItem>",
      extents[0] + 1, extents[1], whole);
}

void write_grid(std::ostream& out, const Frame& frame, const std::string& mesh) {
  std::vector<const ArrayOutline*> arrays;
  for (const ArrayOutline& array : *frame.arrays) {
    if (mesh_name(array) == mesh) arrays.push_back(&array);
  }
  if (arrays.empty()) return;
  const hdf5::Extents& own = arrays.front()->extents;
  hdf5::Extents extents = own;
  extents.insert(extents.begin(), mesh_axes - extents.size(), 1);
  const std::string dimensions = fmt::format("{}", fmt::join(extents, " "));
  const bool is_mapped = std::erase_if(arrays, [](const ArrayOutline* array) {
                           return array->path == "x" || array->path == "y";
                         }) > 0;

  out << fmt::format("<Grid Name=\"{}\" GridType=\"Uniform\">\n<Time Value=\"{}\"/>\n",
                     escaped(mesh), frame.time);
  if (is_mapped) {
    out << fmt::format(
        "<Topology TopologyType=\"2DSMesh\" Dimensions=\"{} {}\"/>\n<Geometry "
        "GeometryType=\"X_Y\">\n{}\n{}\n</Geometry>\n",
        own[0] + 1, own[1], closed_item(own, frame, "x"), closed_item(own, frame, "y"));
  } else {
    out << fmt::format("<Topology TopologyType=\"3DRectMesh\" Dimensions=\"{}\"/>\n", dimensions);
    write_geometry(out, frame, *arrays.front());
  }
  for (const ArrayOutline* array : arrays) {
    out << fmt::format(
        "<Attribute Name=\"{}\" AttributeType=\"Scalar\" Center=\"Node\">\n{}\n</Attribute>\n",
        escaped(array->path),
        is_mapped ? closed_item(own, frame, array->path)
                  : data_item(dimensions, frame, array->path, array->value_bytes));
  }
  out << "</Grid>\n";
}

}  // namespace

void write_xdmf(std::ostream& out, const std::vector<Frame>& frames) {
  std::set<std::string> meshes;
  for (const Frame& frame : frames) {
    for (const ArrayOutline& array : *frame.arrays) {
      if (can_be_indexed(array)) meshes.insert(mesh_name(array));
    }
  }
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Xdmf Version=\"2.0\">\n<Domain>\n";
  for (const std::string& mesh : meshes) {
    out << fmt::format("<Grid Name=\"{}\" GridType=\"Collection\" CollectionType=\"Temporal\">\n",
                       escaped(mesh));
    for (const Frame& frame : frames) write_grid(out, frame, mesh);
    out << "</Grid>\n";
  }
  out << "</Domain>\n</Xdmf>\n";
}

}  // namespace vlasta::inline io
