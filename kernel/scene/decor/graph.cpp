// Graph -> batches of lines under the nodes. Plain straight edges are one batch, gathered in one pass. Others
// are cut into lines as finely as the picture needs, by several threads, each filling batches of its own.
#include "kernel/base/parallel.h"
#include "kernel/scene/decor/decorations.h"
#include "kernel/scene/decor/nodes.h"
#include "kernel/scene/decor/ramp.h"
#include "kernel/scene/decor/traffic.h"

namespace karat {
namespace {

constexpr uint32_t kEdgesPerBatch = 2048;
constexpr size_t kEdgesPerGather = 32'768;
constexpr double kMostLinesPerEdge = 256;
// In pixels: how far a line may stray from its curve.
constexpr double kEdgeFlatness = 0.2;
constexpr double kSoftBandWidth = 5;  // in the edge's widths
constexpr double kLoopSize = 4.5;     // in the node's radii

class Edges {
 public:
  Edges(const v1::Graph& graph, const Markers& nodes, Expansion& out)
      : graph_(graph),
        nodes_(nodes),
        out_(out),
        gauge_(out, nodes.centres.inSpace()),
        count_(graph.edges_size() / 2),
        soft_(graph.style() == v1::Graph::SOFT && out.effects) {
    checkEnds();
    static constexpr double kUsualWidth = 1;
    width_ = sizeColumn("width", graph.width(), count_, &kUsualWidth);
    checkSizes("width", width_, {0, count_});

    static constexpr std::array kUsualCurvature{0.0, 0.2};
    if (graph.style() == v1::Graph::STRAIGHT && !graph.curvature().empty())
      fail(ErrorCode::BadInput, "curvature: needs the style SPLINE or SOFT");
    curvature_ = sizeColumn("curvature", graph.curvature(), count_,
                            &kUsualCurvature.at(graph.style() == v1::Graph::SPLINE ? 1 : 0));
    checkCoordinates("curvature", graph.curvature().data(), 0, graph.curvature_size());
    if (graph.has_ramp() || !graph.color().empty() || !graph.rgba().empty())
      inks_ = inksOf(graph, count_, out.palette);
  }

  void addLines() {
    if (graph_.has_dashes()) {
      return addInBatches(under([] { return "dashes"; },
                                [&] {
                                  refuseOwnRoute(graph_.dashes());
                                  return std::optional(Dashing(graph_.dashes(), out_));
                                }));
    }
    const bool straight = !curvature_.varies() && curvature_[0] == 0 && !hasLoops_;
    straight && !soft_ ? addStraight() : addInBatches(std::nullopt);
  }

  void addFlow() {
    refuseOwnRoute(graph_.flow());
    const Sparks sparks(graph_.flow(), v1::Ground::DETECT, 2, out_);
    if (!out_.effects) return;
    std::vector<SparkWriter> writers;
    for (uint32_t batch = 0; batch < batchCount(); ++batch) writers.emplace_back(out_, gauge_.inSpace());
    forEachBatch([&](size_t batch, IndexRange edges) {
      SparkWriter writer = writers[batch];
      const std::optional<Box> sight = gauge_.sight(sparks.reach());
      std::vector<Spot> spots;
      Route route;
      for (uint32_t edge = edges.begin; edge < edges.end; ++edge) {
        trace(edge, linesFor(edge, sight), spots);
        route.assign(spots);
        // Sparks stand out from the faint edge that they run on.
        sparks.add(route, edge, inkOf(edge) | ((inkOf(edge) & 0xff) != 0 ? 0xff : 0), gauge_, writer);
      }
    });
  }

 private:
  uint32_t source(size_t edge) const { return graph_.edges().data()[2 * edge]; }
  uint32_t target(size_t edge) const { return graph_.edges().data()[2 * edge + 1]; }
  uint32_t inkOf(size_t edge) const {
    return inks_.empty() ? faded(nodes_.ink(source(edge)), 0.5) : inks_[inks_.size() > 1 ? edge : 0];
  }

  void checkEnds() {
    if (graph_.edges_size() % 2 != 0)
      fail(ErrorCode::BadInput, "edges: has {} numbers, but each edge takes 2", graph_.edges_size());
    uint32_t highest = 0;
    uint32_t loops = 0;
    for (size_t edge = 0; edge < count_; ++edge) {
      highest = std::max({highest, source(edge), target(edge)});
      loops += source(edge) == target(edge) ? 1 : 0;
    }
    hasLoops_ = loops != 0;
    if (count_ == 0 || highest < nodes_.centres.size()) return;
    const auto bad =
        std::ranges::find_if(graph_.edges(), [&](uint32_t end) { return end >= nodes_.centres.size(); });
    fail(ErrorCode::BadInput, "edges[{}]: {} is not a node; there are {}, counted from 0",
         bad - graph_.edges().begin(), *bad, nodes_.centres.size());
  }

  void addStraight() {
    if (count_ == 0 || !out_.afford(count_)) return;
    v1::Item& item = out_.add("edges");
    v1::Lines& lines = gauge_.inSpace() ? *item.mutable_lines3d() : *item.mutable_lines();
    *lines.mutable_width() = graph_.width();
    const int each = gauge_.inSpace() ? 3 : 2;
    const bool oneInk = (inks_.empty() ? nodes_.inks : inks_).size() == 1;
    double* points = extend(*lines.mutable_points(), 2 * each * count_);
    uint32_t* rgba = extend(*lines.mutable_rgba(), oneInk ? 1 : count_);
    rgba[0] = inkOf(0);
    parallelFor(count_, kEdgesPerGather, [&](size_t begin, size_t end) {
      for (size_t i = 2 * begin; i < 2 * end; ++i) {
        const Spot spot = nodes_.centres[graph_.edges().data()[i]];
        points[each * i] = spot.x;
        points[each * i + 1] = spot.y;
        if (each == 3) points[each * i + 2] = spot.z;
      }
      for (size_t edge = begin; edge < end && !oneInk; ++edge) rgba[edge] = inkOf(edge);
    });
  }

  template <typename T>
  static T* extend(google::protobuf::RepeatedField<T>& column, uint32_t size) {
    column.Reserve(static_cast<int>(size));
    return column.AddNAlreadyReserved(static_cast<int>(size));
  }

  uint32_t batchCount() const { return (count_ + kEdgesPerBatch - 1) / kEdgesPerBatch; }

  void forEachBatch(const std::function<void(size_t batch, IndexRange edges)>& fill) const {
    parallelFor(batchCount(), 1, [&](size_t begin, size_t end) {
      for (auto batch = static_cast<uint32_t>(begin); batch < end; ++batch)
        fill(batch, {batch * kEdgesPerBatch, std::min((batch + 1) * kEdgesPerBatch, count_)});
    });
  }

  void addInBatches(const std::optional<Dashing>& dashing) {
    // The bands lie under all the lines.
    std::vector<LineWriter> bands;
    for (uint32_t batch = 0; soft_ && batch < batchCount(); ++batch)
      bands.emplace_back(out_.addUnpickable(), gauge_.inSpace(), v1::Lines::BUTT);
    std::vector<LineWriter> lines;
    std::vector<Part*> parts;
    for (uint32_t batch = 0; batch < batchCount(); ++batch) {
      lines.emplace_back(out_.add("edges"), gauge_.inSpace(), v1::Lines::BUTT);
      parts.push_back(&out_.part());
    }
    forEachBatch([&](size_t batch, IndexRange edges) {
      fillBatch(edges, dashing, soft_ ? std::optional(bands[batch]) : std::nullopt, lines[batch],
                parts[batch]->owners);
    });
  }

  void fillBatch(IndexRange edges, const std::optional<Dashing>& dashing, std::optional<LineWriter> bands,
                 LineWriter lines, std::vector<uint32_t>& owners) const {
    double widest = graph_.dashes().width();
    for (uint32_t edge = edges.begin; edge < edges.end; ++edge) widest = std::max(widest, width_[edge]);
    const std::optional<Box> sight = gauge_.sight(kSoftBandWidth * widest);
    std::vector<int> counts;
    int total = 0;
    for (uint32_t edge = edges.begin; edge < edges.end; ++edge)
      total += counts.emplace_back(linesFor(edge, sight));
    const bool affordable = out_.afford(total * ((bands ? 1 : 0) + (dashing ? 0 : 1)));
    if (!affordable && !dashing) return;
    if (affordable && bands) bands->reserve(total);
    if (!dashing) lines.reserve(total);

    std::vector<Spot> spots;
    Route route;
    for (uint32_t edge = edges.begin; edge < edges.end; ++edge) {
      trace(edge, counts[edge - edges.begin], spots);
      if (spots.empty()) continue;
      const double band = kSoftBandWidth * width_[edge];
      if (affordable && bands)
        bands->addRun(spots, band, faded(inkOf(edge), 0.3), gauge_, gauge_.softness(band / 2, spots[0]));
      if (dashing) {
        route.assign(spots);
        dashing->add(route, width_[edge], inkOf(edge), gauge_, lines);
      } else {
        lines.addRun(spots, width_[edge], inkOf(edge), gauge_);
      }
      owners.resize(lines.size(), edge);
    }
  }

  std::array<Spot, 4> curveOf(uint32_t edge) const {
    const Spot from = nodes_.centres[source(edge)];
    const Spot to = nodes_.centres[target(edge)];
    if (source(edge) == target(edge)) {
      const Spot up =
          gauge_.down(from) * -(kLoopSize * nodes_.radius[source(edge)] * gauge_.unitsPerSize(from));
      const Spot across = gauge_.inSpace() && up.y == 0 ? Spot{-up.z, 0, up.x} : Spot{-up.y, up.x};
      return {from, from + up - across * 0.8, from + up + across * 0.8, to};
    }
    const Spot chord = to - from;
    const Spot aside =
        (gauge_.inSpace() ? Spot{0, distanceBetween(from, to)} : Spot{chord.y, -chord.x}) * curvature_[edge];
    return {from, from + chord * (1.0 / 3) + aside, from + chord * (2.0 / 3) + aside, to};
  }

  // None for an edge that is out of sight.
  int linesFor(uint32_t edge, const std::optional<Box>& sight) const {
    const std::array<Spot, 4> curve = curveOf(edge);
    Box box;
    for (const Spot spot : curve) box.include({spot.x, spot.y});
    if (sight && sight->misses(box)) return 0;
    if (source(edge) != target(edge) && curvature_[edge] == 0) return 1;
    // Wang's bound for a cubic, and then enough for the wedges at the joints of a wide edge to close.
    const double bend = std::max(distanceBetween(curve[0] + curve[2], curve[1] * 2),
                                 distanceBetween(curve[1] + curve[3], curve[2] * 2));
    const double pixels = std::max(gauge_.pixelsPerUnit(curve[0]), gauge_.pixelsPerUnit(curve[3]));
    const double smooth = std::sqrt(0.75 * bend * pixels / kEdgeFlatness);
    const double turn =
        source(edge) == target(edge) ? 2 * kPi : std::min(6 * std::abs(curvature_[edge]), kPi);
    const double closed =
        std::min(turn * width_[edge] * gauge_.pixelsPerSize(curve[0]) / (2 * kEdgeFlatness), 3 * smooth);
    const double needed = std::max(smooth, closed);
    return static_cast<int>(needed < kMostLinesPerEdge ? std::floor(needed) + 1 : kMostLinesPerEdge);
  }

  void trace(uint32_t edge, int lines, std::vector<Spot>& spots) const {
    spots.clear();
    if (lines == 0) return;
    const std::array<Spot, 4> curve = curveOf(edge);
    const double step = 1.0 / lines;
    spots.push_back(curve[0]);
    for (int i = 1; i < lines; ++i) spots.push_back(onCubic(curve, i * step));
    spots.push_back(curve[3]);
  }

  const v1::Graph& graph_;
  const Markers& nodes_;
  Expansion& out_;
  Gauge gauge_;
  uint32_t count_;
  bool soft_;
  bool hasLoops_ = false;
  Column<double> width_;
  Column<double> curvature_;
  std::vector<uint32_t> inks_;  // none if edges take their sources'
};

}  // namespace

void expand(const v1::Graph& graph, Expansion& out) {
  if (!graph.has_nodes()) fail(ErrorCode::BadInput, "nodes: is required");
  const auto inNodes = [] { return "nodes"; };
  const Markers nodes = under(inNodes, [&] { return readMarkers(graph.nodes(), out.palette); });
  Edges edges(graph, nodes, out);
  edges.addLines();
  if (graph.has_flow()) under([] { return "flow"; }, [&] { edges.addFlow(); });
  under(inNodes, [&] { addNodes(graph.nodes(), nodes, true, out); });
}

}  // namespace karat
