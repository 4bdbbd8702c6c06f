//go:build embree

package main

/*
#cgo CFLAGS: -O2
#ifdef EMBREE4
#include <embree4/rtcore.h>
#define intersect(scene, q) rtcIntersect1(scene, q, NULL)
#define occluded(scene, ray) rtcOccluded1(scene, ray, NULL)
#else
#include <embree3/rtcore.h>
static struct RTCIntersectContext context = {.instID = {RTC_INVALID_GEOMETRY_ID}};
#define intersect(scene, q) rtcIntersect1(scene, &context, q)
#define occluded(scene, ray) rtcOccluded1(scene, &context, ray)
#endif
#include <math.h>
#include <string.h>

static RTCScene build(float *corners, unsigned faces) {
	RTCDevice device = rtcNewDevice("threads=1");
	RTCScene scene = rtcNewScene(device);
	RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
	memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, 3*faces), corners, 36*(size_t)faces);
	unsigned *indices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, faces);
	for (unsigned i = 0; i < 3*faces; i++) indices[i] = i;
	rtcCommitGeometry(mesh);
	rtcAttachGeometry(scene, mesh);
	rtcCommitScene(scene);
	return scene;
}

// The loop is in C, so that Embree does not pay for a cgo call a ray.
static int trace(RTCScene scene, float *rays, int count, int shadow) {
	int hits = 0;
	float end = shadow ? 1 : INFINITY;
	for (float *r = rays; r < rays + 6*count; r += 6) {
		struct RTCRayHit q = {
			.ray = {.org_x = r[0], .org_y = r[1], .org_z = r[2], .dir_x = r[3], .dir_y = r[4], .dir_z = r[5], .tfar = end, .mask = -1},
			.hit = {.geomID = RTC_INVALID_GEOMETRY_ID},
		};
		if (shadow) occluded(scene, &q.ray);
		else intersect(scene, &q);
		hits += q.ray.tfar < end;
	}
	return hits;
}
*/
import "C"

import (
	"irradia/internal/geom"
	"irradia/scenes/world"
)

const embreeVersion = C.RTC_VERSION_STRING

// An embree is a scene built with Embree's default, fastest-tracing flags, which are not watertight.
type embree struct{ scene C.RTCScene }

func narrow(vectors []geom.Vec) (floats []C.float) {
	for _, v := range vectors {
		floats = append(floats, C.float(v.X), C.float(v.Y), C.float(v.Z))
	}
	return floats
}

func newEmbree(corners []geom.Vec) embree {
	return embree{C.build(&narrow(corners)[0], C.unsigned(len(corners)/3))}
}

// tracer returns a function that traces rays and counts the hits.
func (e embree) tracer(rays []world.Segment, shadow bool) func() int {
	var vectors []geom.Vec
	for _, r := range rays {
		vectors = append(vectors, r.Origin, r.Dir)
	}
	floats, flag := narrow(vectors), C.int(0)
	if shadow {
		flag = 1
	}
	return func() int { return int(C.trace(e.scene, &floats[0], C.int(len(rays)), flag)) }
}
