package api

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"

	"github.com/gofiber/fiber/v2"

	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/export"
	"flavium/app/view"
)

// ReceiptsPath is where staff post receipts, both under /api/v1/admin and under /admin.
const ReceiptsPath = "/contests/:contest/receipts"

func (s *server) receipt(c *fiber.Ctx) error { return SendReceipt(c, s.arena, c.Params("id")) }

// SendReceipt answers with the receipt for the submission behind a secret link.
func SendReceipt(c *fiber.Ctx, a *arena.Arena, secret string) error {
	receipt, err := a.Receipt(secret)
	if err != nil {
		return err
	}
	c.Attachment("receipt-" + receipt.Contest + "-" + export.Slug(receipt.Pseudonym) + ".txt")
	return c.SendString(export.Receipt(receipt))
}

func checkReceipts(c *fiber.Ctx, staff *arena.Staff) error {
	dialect, err := dialect(c)
	if err != nil {
		return err
	}
	handIns, err := CheckReceipts(c, staff)
	if err != nil {
		return err
	}
	attachCSV(c, "receipts")
	return export.Check(c, handIns, dialect)
}

// CheckReceipts checks the files of a multipart form, or else the body as one file. Nothing touches the disk.
func CheckReceipts(c *fiber.Ctx, staff *arena.Staff) ([]view.HandIn, error) {
	defer c.Request().ReleaseBody(0) // or it would be kept, names and all, for another request
	var finder export.ReceiptFinder
	if err := addFiles(c, &finder); err != nil {
		return nil, err
	}
	handIns, err := finder.HandIns()
	if err != nil {
		return nil, err
	}
	return handIns, staff.CheckReceipts(c.Params("contest"), handIns)
}

func addFiles(c *fiber.Ctx, finder *export.ReceiptFinder) error {
	body, boundary := bytes.NewReader(c.Request().Body()), string(c.Request().Header.MultipartFormBoundary())
	if body.Len() == 0 {
		return nil
	}
	if boundary == "" {
		return finder.Add("upload", body)
	}
	for form := multipart.NewReader(body, boundary); ; {
		part, err := form.NextRawPart()
		if err == io.EOF { // a wrapped EOF means that the form was cut short
			return nil
		}
		if err != nil {
			return contest.Invalid.RefuseInEnglish("broken_upload", "The files arrived damaged or incomplete. Try again.")
		}
		// The part's own FileName drops the folders, which say whose file it is.
		if _, params, _ := mime.ParseMediaType(part.Header.Get(fiber.HeaderContentDisposition)); params["filename"] != "" {
			if err := finder.Add(params["filename"], part); err != nil {
				return err
			}
		}
	}
}
